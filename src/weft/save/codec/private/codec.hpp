#pragma once

// Turns a type's values into the bytes that hashes, binary saves and prefabs hold, and back. Decoding trusts
// its bytes to be well formed, so those from a file go through `Layout::skip` first.

#include <cstddef>
#include <functional>
#include <memory>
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

/// The general path, which takes any view.
void encode_value(const ConstValueView& value, ByteWriter& out);
[[nodiscard]] bool decode_value(Decoding& from, const ValueView& value);

/// The fast path for one type: which runs of its bytes lie in memory as they do in a file, and so are copied.
class Plan {
public:
    /// The type must be one that has a `Layout`.
    explicit Plan(const Description& type) { make(type, *this); }
    Plan(const Plan&) = delete;
    Plan& operator=(const Plan&) = delete;

    void encode(const void* value, ByteWriter& out) const;
    /// Overwrites a default-constructed value. It leaves handles as they are, whatever `from.remap` says.
    [[nodiscard]] bool decode(Decoding& from, void* value) const;
    /// Encodes values that lie side by side.
    void encode(const void* values, std::size_t count, ByteWriter& out) const;

    /// Whether a whole value, with no padding, is the same bytes in memory as in a file.
    [[nodiscard]] bool verbatim() const { return verbatim_; }

private:
    /// A part of a value. It is either `size` bytes to copy, or one value of `type`. If that is a contiguous
    /// sequence, `elements` is the plan for what it holds.
    struct Step {
        std::size_t offset;
        std::size_t size;
        const Description* type = nullptr;
        const Plan* elements = nullptr;
        std::size_t element_cost = 0;
    };

    Plan() = default;
    void make(const Description& type, Plan& root);
    void add_steps(const ConstValueView& part, const void* whole, Plan& root);
    const Plan* plan_for(const Description& element);

    const Description* type_ = nullptr;
    std::vector<Step> steps_;
    /// The bytes of an encoded value if all its parts are copied, or else zero.
    std::size_t packed_size_ = 0;
    bool verbatim_ = false;
    /// The outermost plan owns those of all the types within it, which may refer to each other.
    std::vector<std::unique_ptr<Plan>> inner_;
};

class Codec {
public:
    Codec(const TypeInfo& type, const Description& description);

    [[nodiscard]] const TypeInfo& type() const { return *type_; }
    [[nodiscard]] const Description& description() const { return description_; }
    [[nodiscard]] const Layout& layout() const { return layout_; }
    /// Whether a value is the same bytes in memory as in a file.
    [[nodiscard]] bool verbatim() const { return plan_.verbatim(); }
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
    /// A run-time type owns its description.
    SharedType type_;
    const Description& description_;
    Layout layout_;
    std::size_t default_cost_;
    Plan plan_;
};

/// Where to find a value, even a tag's, which has no bytes of its own.
[[nodiscard]] void* value_at(const Values& values, std::size_t index);

/// Appends a default-constructed value and returns it.
void* append_default(Values& values);

}  // namespace weft::detail::saving
