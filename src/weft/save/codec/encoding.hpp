#pragma once

// Turns one described value into bytes and back, for a network or a file of the program's own. The bytes are
// those that a binary save holds for the value. They have no names, version or checksum, so both ends must
// agree on the type.

#include <cstddef>
#include <span>
#include <type_traits>
#include <vector>

#include <weft/reflect/value.hpp>
#include <weft/save/io/options.hpp>

namespace weft {
namespace detail::saving {

struct ValueCodec;

/// Works out how to encode the type. The result is never destroyed, since a static object's destructor may
/// encode.
[[nodiscard]] const ValueCodec& make_value_codec(const Description& type);

template <class T>
const ValueCodec& value_codec() {
    static const ValueCodec& codec = make_value_codec(description_of<T>());
    return codec;
}

[[nodiscard]] std::vector<std::byte> encode_with(const ValueCodec& codec, const void* value);
[[nodiscard]] std::vector<std::byte> encode_shown(const ConstValue& value);
/// Overwrites a default-constructed value, perhaps only in part if it fails.
Result<> decode_with(const ValueCodec& codec, void* value, std::span<const std::byte> bytes,
                     const LoadOptions& options);

struct Encode {
    template <class T>
    [[nodiscard]] std::vector<std::byte> operator()(const T& value) const {
        if constexpr (std::is_base_of_v<ConstValue, T>) {
            return encode_shown(value);
        } else if constexpr (Described<T> && !std::is_standard_layout_v<T> && !std::is_aggregate_v<T> &&
                             !std::is_trivially_copyable_v<T> && !std::is_final_v<T>) {
            // It may be part of a larger object, in which the fields of a virtual base lie elsewhere.
            return encode_shown(value_of(value));
        } else {
            return encode_with(value_codec<T>(), WEFT_DETAIL_ADDRESS(value));
        }
    }
};

template <class T>
struct Decode {
    Result<T> operator()(std::span<const std::byte> bytes, const LoadOptions& options = {}) const {
        static_assert(std::is_default_constructible_v<T>, "decode<T> needs a T with a default constructor.");
        return with_result([] { return T(); },
                           [&](T& value) -> Result<T> {
                               const Result<> read =
                                   decode_with(value_codec<T>(), WEFT_DETAIL_ADDRESS(value), bytes, options);
                               if (!read) return read.error();
                               return std::move(value);
                           });
    }
};

struct DecodeInto {
    Result<> operator()(const Value& value, std::span<const std::byte> bytes,
                        const LoadOptions& options = {}) const;
};

}  // namespace detail::saving

/// `encode(value)` gives a `std::vector<std::byte>` for a `ConstValue`, or for a value of any type that a
/// field may have. The bytes are the same on every platform where the fields have the same sizes. The type
/// needs a default constructor. Any thread may call it.
inline constexpr auto encode = detail::saving::Encode{};

/// `decode<T>(bytes, options = {})` gives a `Result<T>` for what `encode` made of a `T`. It is safe on any
/// bytes: it refuses those that are cut short, malformed or past `LoadOptions::limits`, and says which. A
/// handle in the result need not be alive. Any thread may call it.
template <class T>
inline constexpr auto decode = detail::saving::Decode<T>{};

/// `decode_into(value, bytes, options = {})` is `decode` for a type that is known only at run time. It
/// overwrites the `Value` and returns a `Result<>`. A refusal changes nothing.
inline constexpr auto decode_into = detail::saving::DecodeInto{};

}  // namespace weft
