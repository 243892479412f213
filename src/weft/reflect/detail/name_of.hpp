#pragma once

// A type's name, as the compiler spells it.

#include <cstddef>
#include <string_view>

#include <weft/base/detail/compiler.hpp>

namespace weft::detail {

template <class T>
constexpr auto signature_with() {
    return std::string_view{WEFT_SIGNATURE};
}

template <class T>
constexpr std::string_view name_of() {
    // Whatever surrounds a known type in the signature surrounds every type.
    constexpr std::string_view probe = signature_with<double>();
    constexpr std::size_t before = probe.find("double");
    constexpr std::size_t around = probe.size() - std::string_view{"double"}.size();
    constexpr std::string_view signature = signature_with<T>();
    return {signature.data() + before, signature.size() - around};
}

}  // namespace weft::detail
