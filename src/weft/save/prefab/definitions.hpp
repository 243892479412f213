#pragma once

// Reads a game's own data, such as a table of weapons, from JSON into any described type. It needs no schema
// and no world, and has the same limits and messages as loading a save.

#include <filesystem>
#include <string_view>
#include <utility>

#include <weft/base/result.hpp>
#include <weft/reflect/fields.hpp>
#include <weft/save/io/options.hpp>

namespace weft {
namespace detail::saving {

Result<> parse_into(const Description& type, void* value, std::string_view text, const LoadOptions& options);
Result<> load_into(const Description& type, void* value, const std::filesystem::path& path,
                   const LoadOptions& options);

/// Returns a value-initialised `T`, once `read(description, address)` has filled it.
template <class T, class Read>
Result<T> read_definitions(Read read) {
    return with_result([] { return T(); },
                       [&](T& value) -> Result<T> {
                           const Result<> outcome = read(description_of<T>(), WEFT_DETAIL_ADDRESS(value));
                           if (!outcome) return outcome.error();
                           return std::move(value);
                       });
}

}  // namespace detail::saving

/// Reads JSON into plain data of any field type, such as a `std::map<std::string, Element>`.
/// A field that the text leaves out takes its member initialiser.
template <class T>
Result<T> parse_definitions(std::string_view text, const LoadOptions& options = {}) {
    return detail::saving::read_definitions<T>([&](const detail::Description& type, void* value) {
        return detail::saving::parse_into(type, value, text, options);
    });
}

/// As `parse_definitions`, from a file.
template <class T>
Result<T> load_definitions(const std::filesystem::path& path, const LoadOptions& options = {}) {
    return detail::saving::read_definitions<T>([&](const detail::Description& type, void* value) {
        return detail::saving::load_into(type, value, path, options);
    });
}

}  // namespace weft
