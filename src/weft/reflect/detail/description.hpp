#pragma once

// The shape of a value, for code that is compiled once: hashes, diffs, saves, prefabs and the inspector.

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>
#include <span>
#include <string_view>

#include <weft/base/error.hpp>
#include <weft/base/result.hpp>

namespace weft::detail {

struct Description;

/// A function rather than a pointer, so that a type can hold a vector of itself.
using Describe = const Description& (*)();

enum class Shape : std::uint8_t {
    boolean,
    /// Of `size` 1, 2, 4 or 8. An enum is its underlying integer, with `enumerators` if it has `WEFT_ENUM`.
    signed_integer,
    unsigned_integer,
    /// A `float` or a `double`, by `size`.
    real,
    /// A `std::string`.
    string,
    entity,
    /// Has `fields`.
    record,
    /// The next three hold `count(value)` values of `element()`, side by side from `data(value)`.
    array,
    vector,
    optional,
    /// Maps `key()` to `element()`.
    map,
    /// Stands for a value of `element()`: see `to_plain` and `from_plain`.
    converted,
};

struct Field {
    std::string_view name;
    Describe type = nullptr;
    const void* (*locate)(void* record) = nullptr;

    [[nodiscard]] void* in(void* record) const { return const_cast<void*>(locate(record)); }
    [[nodiscard]] const void* in(const void* record) const { return locate(const_cast<void*>(record)); }
};

struct Enumerator {
    std::string_view name;
    /// As `read_integer` gives it.
    std::uint64_t value = 0;
};

struct Description {
    using VisitEntry = void (*)(void* context, const void* key, void* value);

    Shape shape = Shape::record;
    /// As the compiler spells it: for people, never for files or hashes.
    std::string_view name;
    std::size_t size = 0;
    std::size_t alignment = 1;
    bool trivially_copyable = false;
    /// Null if the type has no default constructor. So are the `resize` and `insert` that would need it.
    void (*construct)(void* place) = nullptr;
    void (*destroy)(void* value) = nullptr;

    std::span<const Field> fields;
    std::span<const Enumerator> enumerators;

    Describe element = nullptr;
    /// An array's `count`.
    std::size_t length = 0;
    std::size_t (*count)(const void* value) = nullptr;
    void* (*data)(void* value) = nullptr;
    /// Null for an array. An optional takes 0 or 1, and a map only 0.
    void (*resize)(void* value, std::size_t count) = nullptr;

    Describe key = nullptr;
    /// Visits a map's entries in order.
    void (*visit)(void* map, void* context, VisitEntry visitor) = nullptr;
    /// Moves the key in and returns its new value, or null if the map has that key already.
    void* (*insert)(void* map, void* key) = nullptr;
    void (*erase)(void* map, const void* key) = nullptr;

    /// Assigns to `plain`, a constructed `element()`.
    void (*to_plain)(const void* value, void* plain) = nullptr;
    /// Assigns to `value` unless the conversion refuses. May move from `plain`.
    Result<> (*from_plain)(void* value, void* plain) = nullptr;

    [[nodiscard]] void* at(void* sequence, std::size_t index) const {
        return static_cast<std::byte*>(data(sequence)) + index * element().size;
    }
    [[nodiscard]] const void* at(const void* sequence, std::size_t index) const {
        return at(const_cast<void*>(sequence), index);
    }

    /// Calls `visitor(const void* key, void* value)` for each entry of a map.
    template <class Visitor>
    void each_entry(const void* map, Visitor visitor) const {
        visit(const_cast<void*>(map), &visitor, [](void* context, const void* entry_key, void* value) {
            (*static_cast<Visitor*>(context))(entry_key, value);
        });
    }
};

template <class T>
T read_as(const void* place) {
    T value;
    std::memcpy(&value, place, sizeof value);
    return value;
}

template <class T>
void write_as(void* place, T value) {
    std::memcpy(place, &value, sizeof value);
}

/// Widens an integer or enum to 64 bits, extending the sign of a signed one.
inline std::uint64_t read_integer(const Description& type, const void* value) {
    const std::uint64_t bits = type.size == 1   ? read_as<std::uint8_t>(value)
                               : type.size == 2 ? read_as<std::uint16_t>(value)
                               : type.size == 4 ? read_as<std::uint32_t>(value)
                                                : read_as<std::uint64_t>(value);
    const std::uint64_t sign = type.shape == Shape::signed_integer ? 1ULL << (type.size * 8 - 1) : 0;
    return (bits ^ sign) - sign;
}

/// Keeps as many low bits as fit.
inline void write_integer(const Description& type, void* value, std::uint64_t bits) {
    if (type.size == 1) return write_as(value, static_cast<std::uint8_t>(bits));
    if (type.size == 2) return write_as(value, static_cast<std::uint16_t>(bits));
    if (type.size == 4) return write_as(value, static_cast<std::uint32_t>(bits));
    write_as(value, bits);
}

/// A default-constructed value of a described type, such as a map's key or a conversion's plain form.
class Temporary {
public:
    explicit Temporary(const Description& type) : type_(type) {
        if (type.construct == nullptr)
            fail({type.name, " needs a default constructor to be read or edited."});
        if (type.size > sizeof local_ || type.alignment > alignof(std::max_align_t)) {
            value_ = ::operator new(type.size, std::align_val_t{type.alignment});
        }
        Finally undo{[this] { release(); }};
        type.construct(value_);
        undo.dismiss();
    }
    Temporary(const Temporary&) = delete;
    Temporary& operator=(const Temporary&) = delete;
    ~Temporary() {
        type_.destroy(value_);
        release();
    }

    [[nodiscard]] void* get() const { return value_; }

private:
    void release() {
        if (value_ != local_) ::operator delete(value_, std::align_val_t{type_.alignment});
    }

    const Description& type_;
    alignas(std::max_align_t) std::byte local_[64];
    void* value_ = local_;
};

}  // namespace weft::detail
