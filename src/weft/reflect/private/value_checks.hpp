#pragma once

// What the sources of `Value` and `ValueType` share: the description behind an id or a conversion, and the
// words in which their errors name a type.

#include <string>
#include <string_view>

#include <weft/reflect/detail/value_view.hpp>
#include <weft/reflect/value_type.hpp>

namespace weft::detail {

/// Whether the type is converted, to a plain form that can be made.
[[nodiscard]] inline bool can_be_opened(const Description& type) {
    return type.shape == Shape::converted && type.element().construct != nullptr;
}

/// What is left of a type once all such conversions have been applied.
[[nodiscard]] const Description& without_conversions(const Description& type);

/// A tag is a record without fields. Any other type without a description is an error of `call`.
[[nodiscard]] const Description& description_for(std::string_view call, TypeId type);

/// As in "a record (game::Hull)".
[[nodiscard]] std::string kind_and_name(const ValueType& type);

/// Sets a value that has no parts from text, or leaves it alone and says why.
Result<> parse_into(const ValueView& value, std::string_view text);

}  // namespace weft::detail
