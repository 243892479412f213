#pragma once

#include <filesystem>
#include <string_view>
#include <utility>

#include <weft/base/fields.hpp>
#include <weft/base/result.hpp>
#include <weft/save/options.hpp>

namespace weft {
namespace detail::saving {

Result<> parse_into(const Description& type, void* value, std::string_view text, const LoadOptions& options);
Result<> load_into(const Description& type, void* value, const std::filesystem::path& path,
                   const LoadOptions& options);

}  // namespace detail::saving

/// Reads JSON into plain data of any field type, such as a `std::map<std::string, Item>`.
/// A field that the text leaves out takes its member initialiser.
template <class T>
Result<T> parse_definitions(std::string_view text, const LoadOptions& options = {}) {
    T value{};
    const Result<> read = detail::saving::parse_into(detail::description_of<T>(), &value, text, options);
    return read ? Result<T>(std::move(value)) : Result<T>(read.error());
}

/// As `parse_definitions`, from a file.
template <class T>
Result<T> load_definitions(const std::filesystem::path& path, const LoadOptions& options = {}) {
    T value{};
    const Result<> read = detail::saving::load_into(detail::description_of<T>(), &value, path, options);
    return read ? Result<T>(std::move(value)) : Result<T>(read.error());
}

}  // namespace weft
