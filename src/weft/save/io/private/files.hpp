#pragma once

// The only way from the save module to the disk. Files are read whole, within the limits of a load, and are
// replaced whole.

#include <filesystem>
#include <string>

#include <weft/base/result.hpp>
#include <weft/save/io/options.hpp>
#include <weft/save/io/private/bytes.hpp>

namespace weft::detail::saving {

/// The path in UTF-8, for messages.
[[nodiscard]] std::string to_text(const std::filesystem::path& path);

Result<std::string> read_file(const std::filesystem::path& path, const LoadLimits& limits);

/// Gives the path this content, all at once and durably, or leaves it as it was.
Result<> replace_file(const std::filesystem::path& path, Bytes content);

/// Returns `parse(content, options)`, with options that call the content by its path.
template <class Parse>
Result<> parse_file(const std::filesystem::path& path, LoadOptions options, Parse parse) {
    const Result<std::string> content = read_file(path, options.limits);
    if (!content) return content.error();
    options.source = to_text(path);
    return parse(*content, options);
}

}  // namespace weft::detail::saving
