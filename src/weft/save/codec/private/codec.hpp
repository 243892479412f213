#pragma once

// Turns a type's values into the bytes that hashes, binary saves and prefabs hold, and back. Decoding trusts
// its bytes to be well formed, so those from a file go through `Layout::skip` first.

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include <weft/reflect/type_definition.hpp>
#include <weft/save/codec/private/layout.hpp>
#include <weft/save/io/private/budget.hpp>
#include <weft/save/io/private/bytes.hpp>
#include <weft/seams/detail/values.hpp>

namespace weft::detail::saving {

struct Decoding {
    /// Well-formed values, in the layout of the codec that reads them.
    ByteReader in;
    Budget& budget;
    /// If set, gives the handle to store for each one read.
    const std::function<Entity(Entity)>* remap = nullptr;
    std::string error{};
};

class Codec {
public:
    Codec(const TypeInfo& type, const Description& description);

    [[nodiscard]] const TypeInfo& type() const { return *type_; }
    [[nodiscard]] const Description& description() const { return description_; }
    [[nodiscard]] const Layout& layout() const { return layout_; }
    /// What `saving::default_cost` gives for the type.
    [[nodiscard]] std::size_t default_cost() const { return default_cost_; }

    /// Appends the values. The blob may borrow their memory instead of copying it, so they must outlive it.
    void encode(const Values& values, Blob& blob) const;
    void encode(const void* value, ByteWriter& out) const;

    /// Appends `count` values.
    [[nodiscard]] bool decode(Decoding& from, std::size_t count, Values& values) const;
    /// Overwrites a default-constructed value.
    [[nodiscard]] bool decode(Decoding& from, void* value) const;

private:
    /// A part of a value. It is either `size` bytes to copy, or one value of `type` for the general path.
    struct Step {
        std::size_t offset;
        std::size_t size;
        const Description* type;
    };

    void plan(const ConstValueView& part, const void* whole);

    /// A run-time type owns its description.
    SharedType type_;
    const Description& description_;
    Layout layout_;
    std::size_t default_cost_;
    std::vector<Step> steps_;
    /// The bytes of an encoded value if all its parts are copied, or else zero.
    std::size_t packed_size_ = 0;
    /// Whether a whole value, with no padding, is the same bytes in memory as in a file.
    bool verbatim_ = false;
};

/// Where to find a value, even a tag's, which has no bytes of its own.
[[nodiscard]] void* value_at(const Values& values, std::size_t index);

/// Appends a default-constructed value and returns it.
void* append_default(Values& values);

}  // namespace weft::detail::saving
