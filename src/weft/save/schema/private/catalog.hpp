#pragma once

// What a schema holds: a listing for each type in each category, found by type when saving and by name when
// loading. Within a category, each name, present or former, belongs to one listing.

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <weft/base/result.hpp>
#include <weft/save/codec/private/codec.hpp>
#include <weft/save/schema/schema.hpp>

namespace weft::detail::saving {

inline constexpr std::size_t category_count = 5;

/// As messages, hashes and `Schema`'s calls spell it.
inline std::string_view name_of(Category category) {
    constexpr std::array<std::string_view, category_count> names{"component", "resource", "event", "local",
                                                                 "link"};
    return names[static_cast<std::size_t>(category)];
}

struct Listing {
    Category category = Category::component;
    std::string name;
    const TypeInfo* type = nullptr;
    /// Keeps `type` alive.
    SharedType owner;
    /// Null for a link kind that carries no data.
    std::shared_ptr<const Codec> codec;
    LinkTraits link;
    std::uint32_t version = 1;
    /// By version.
    std::vector<Migration> migrations;
    /// The most memory that one value of a file can ask for: the type's size, or that of an element of a
    /// vector or map in any of its versions.
    std::size_t largest_part = 0;
    /// A stock type may be listed again under another name.
    bool stock = false;
    /// A stock type that came after 1.0 gives up its name to a program that uses the name itself.
    bool gives_way = false;
    bool skipped = false;

    /// Links are state even if their kind, as a component, is transient.
    [[nodiscard]] bool is_state() const {
        return !skipped && (category == Category::link || !type->traits.transient);
    }

    /// The migrations that bring a value saved at that version up to date.
    [[nodiscard]] Result<std::vector<const Migration*>> migrations_from(std::uint64_t saved) const;
};

template <class Value>
using ByName = std::map<std::string, Value, std::less<>>;

class Catalog {
public:
    /// Null if the type is not listed in that category.
    [[nodiscard]] const Listing* find(Category category, const TypeInfo& type) const;
    /// By its name or a former one.
    [[nodiscard]] const Listing* find(Category category, std::string_view name) const;
    [[nodiscard]] std::vector<std::string_view> names(Category category) const;
    /// The largest `Listing::largest_part`.
    [[nodiscard]] std::size_t largest_part() const;

    [[nodiscard]] bool skips(const TypeInfo& type) const;
    /// The types whose resources a load leaves alone.
    [[nodiscard]] std::vector<const TypeInfo*> kept_resources() const;
    [[nodiscard]] bool drops(std::string_view name) const { return dropped_.contains(name); }

    /// The present name of a field or enumerator, which is empty if it was dropped. Null if nothing was said.
    [[nodiscard]] const std::string* redirect(const Description& type, std::string_view old_name) const;

private:
    friend Schema;
    friend Schema::Entry;

    void claim_name(std::size_t index, std::string_view name);
    /// If a listing that gives way has the name, moves it to the first free name with more underscores.
    void vacate(Category category, std::string_view name);

    std::vector<Listing> listings_;
    std::unordered_multimap<std::uint64_t, std::size_t> by_stem_hash_;
    std::array<ByName<std::size_t>, category_count> by_name_;
    std::vector<SharedType> skipped_;
    std::set<std::string, std::less<>> dropped_;
    std::unordered_map<const Description*, ByName<std::string>> redirects_;
    /// Each world may have a description of its own for a run-time type, so these go by the type's name.
    ByName<ByName<std::string>> defined_redirects_;
};

/// Looks up the types that a world holds, and collects those that the schema has not heard of.
class Inventory {
public:
    explicit Inventory(const Catalog& catalog) : catalog_(catalog) {}

    /// Null if the type is skipped or missing.
    const Listing* find(Category category, const TypeInfo& type);
    /// Reports misuse, in the name of `call`, if any type was missing.
    void require_complete(std::string_view call) const;

private:
    const Catalog& catalog_;
    std::set<std::string> missing_;
    bool has_defined_ = false;
};

}  // namespace weft::detail::saving
