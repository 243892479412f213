#pragma once

// What systems are called. A name goes into saves and hashes, so it follows from the order of adding alone,
// and every compiler must arrive at the same one.

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace weft::detail {

/// Weft 1.0 called a lambda after the scope around it, of which g++ and clang show different parts. Either
/// compiler works out both names, and a system for which they differ goes by the two together. That keeps
/// apart all the systems that either kept apart, and is never what 1.0 called another system.
enum Spelling : std::uint8_t {
    gcc_spelling,
    clang_spelling,
    /// Just what 1.0 had with this compiler. g++ sometimes took a keyword for the scope, such as "const".
    own_spelling,
    spelling_count,
};

using Spellings = std::array<std::string, spelling_count>;

/// The name that a system asks for. A spelling is empty if the system goes by its position.
struct GivenName {
    GivenName() = default;
    explicit GivenName(const std::string& name) : spellings{name, name, name} {}

    [[nodiscard]] const std::string& text() const { return spellings[gcc_spelling]; }

    Spellings spellings;
};

/// The name of the function or class in the signature of `Schedule::add<Function>`, without namespaces and
/// template arguments, or else that of the scope around it. `scope` is what `scope_signature` gives for it.
[[nodiscard]] GivenName name_in_signature(std::string_view signature, std::string_view scope);

/// Gives systems that ask for the same name the suffixes "#2", "#3" and so on, by their serial numbers.
/// Removed systems go on counting, so that no later one takes over a name.
class Namer {
public:
    /// Names a system. Call it for those in the schedule, in order of adding.
    [[nodiscard]] std::string next(const std::string& base, std::size_t serial);
    /// Forgets the calls of `next`, but not the removed systems.
    void restart() noexcept;
    /// Takes back one call of `next`, for a system that is being removed.
    void release(const std::string& base, const std::string& name) noexcept;

    /// Makes sure that `retire` cannot fail.
    void prepare_to_retire(const std::string& given, const std::string& name, std::size_t serial);
    /// Counts a removed system. One that went by its position leaves nothing behind.
    void retire(const std::string& given, std::size_t serial) noexcept;

    /// Set once a system has asked for a name with '#', which may clash with a name that is made up.
    bool may_clash = false;

private:
    [[nodiscard]] bool is_taken(const std::string& name, std::size_t serial) const;

    std::map<std::string, std::size_t> counts_;
    std::set<std::string> taken_;
    /// The serial numbers of removed systems, in order, by the name that they asked for.
    std::map<std::string, std::vector<std::size_t>> retired_;
    /// The full names of removed systems, with their serial numbers, since `may_clash` was set.
    std::map<std::string, std::size_t> retired_names_;
};

}  // namespace weft::detail
