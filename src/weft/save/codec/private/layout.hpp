#pragma once

// What a binary save says about a type: enough to walk its encoded values without the game's code. A load
// compares it with the layout of the program's own type, and decodes directly only if the two are equal.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include <weft/save/io/private/bytes.hpp>
#include <weft/save/tree/private/sink.hpp>
#include <weft/seams/detail/values.hpp>

namespace weft::detail::saving {

/// The numbers are part of the binary format.
enum class Code : std::uint8_t {
    boolean,
    signed_integer,
    unsigned_integer,
    real,
    string,
    entity,
    record,
    array,
    vector,
    optional,
    map,
    // The rest are new in format 2.
    set,
    variant,
};

struct Member {
    std::string name;
    /// The index of a field's form, or an enumerator's value.
    std::uint64_t value = 0;

    friend bool operator==(const Member&, const Member&) = default;
};

/// One of the types that a value is made of.
struct Form {
    Code code = Code::record;
    /// The bytes of a number, or the length of an array.
    std::uint64_t size = 0;
    std::size_t key = 0;
    std::size_t element = 0;
    /// A record's fields, a variant's alternatives, or an integer's enumerators.
    std::vector<Member> members;

    friend bool operator==(const Form&, const Form&) = default;
};

/// Every value takes at least one byte, so no count in a file can ask for more work than the file is long.
class Layout {
public:
    /// Reports misuse if a value of the type could not be loaded.
    explicit Layout(const Description& type);
    /// Makes `in` fail unless it holds a layout. Stops, and does the same, if `afford` refuses some bytes.
    Layout(ByteReader& in, const std::function<bool(std::size_t)>& afford);

    void write(ByteWriter& out) const;
    /// Whether it uses only the codes that format 1 has.
    [[nodiscard]] bool fits_format_1() const;
    /// Whether a value may have a handle anywhere in it.
    [[nodiscard]] bool may_hold_handles() const {
        return std::ranges::count(forms_, Code::entity, &Form::code) != 0;
    }

    /// Steps over values, checking them. Returns false, with `in` still ok, if they nest deeper than `depth`.
    bool skip(ByteReader& in, std::uint64_t count, std::size_t depth) const {
        return skip(0, in, count, depth);
    }
    /// Splits off one value that is known to be well formed.
    Bytes take(ByteReader& in) const;
    /// Passes on one value that is known to be well formed.
    void emit(Bytes value, Sink& sink) const;

    /// Whether a map or a set has the same key twice, in values that are known to be well formed.
    [[nodiscard]] bool repeats_a_key(Bytes values) const;

    // These two are known only for the layout of a type of this program.
    /// Whether the keys of a map or a set may go through a conversion, which could make two of them the same.
    [[nodiscard]] bool may_merge_keys() const { return may_merge_keys_; }
    /// The most bytes that one element of a container takes in memory. Zero if there are none.
    [[nodiscard]] std::size_t largest_element() const { return largest_element_; }

    /// The bytes of every value, or zero if they may differ.
    [[nodiscard]] std::size_t fixed_size() const { return static_cast<std::size_t>(fixed_sizes_[0]); }

    /// Whether the type is a record without fields, so that its values say nothing.
    [[nodiscard]] bool is_empty() const {
        return forms_[0].code == Code::record && forms_[0].members.empty();
    }

    friend bool operator==(const Layout& a, const Layout& b) { return a.forms_ == b.forms_; }

private:
    std::size_t add(const Description& described, std::vector<const Description*>& known);
    std::size_t add_entry(const Description& multimap, std::vector<const Description*>& known);
    void find_fixed_sizes();
    bool skip(std::size_t index, ByteReader& in, std::uint64_t count, std::size_t depth) const;
    bool skip_one(const Form& form, ByteReader& in, std::size_t depth) const;
    bool repeats_a_key(std::size_t index, ByteReader& in) const;
    void emit(std::size_t index, ByteReader& in, Sink& sink) const;
    void emit_optional(const Form& form, ByteReader& in, Sink& sink) const;
    void emit_map(const Form& form, ByteReader& in, Sink& sink) const;

    /// The type itself comes first.
    std::vector<Form> forms_;
    /// Not zero for a form whose values all have that size, and for which any bytes will do.
    std::vector<std::uint64_t> fixed_sizes_;
    bool may_merge_keys_ = false;
    std::size_t largest_element_ = 0;
};

/// The bytes that a default value allocates beyond its own size, as an empty deque does.
[[nodiscard]] std::size_t default_cost(const Description& type);
/// The bytes that a container allocates for one more element. Zero for any other type.
[[nodiscard]] std::size_t element_cost(const Description& type);

/// Whether a record's fields are named by their positions, as a tuple's are. JSON holds it as an array.
template <class Members>
[[nodiscard]] bool is_numbered(const Members& members) {
    if (members.empty() || members[0].name[0] != '0') return false;
    for (std::size_t position = 0; const auto& member : members) {
        if (member.name != std::to_string(position++)) return false;
    }
    return true;
}

// The words of refusals that binary and JSON values share.
[[nodiscard]] std::string past_capacity(const Description& vector, std::size_t count);
[[nodiscard]] std::string known_alternatives(const Description& variant);
/// Empty unless that is why `Layout::skip` made the reader fail. The layout must still exist.
[[nodiscard]] std::string unknown_alternative(const ByteReader& in);

/// What is left of a type once its conversions have been applied.
[[nodiscard]] const Description& plain_form(const Description& type);

}  // namespace weft::detail::saving
