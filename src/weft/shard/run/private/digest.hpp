#pragma once

// Hashes of bytes and of files, for telling that two are the same. They are XXH3, as those of saves are.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>

#include <weft/base/result.hpp>
#include <weft/reflect/fields.hpp>

namespace weft::detail::sharding {

struct FileDigest {
    std::uint64_t size = 0;
    std::uint64_t hash = 0;

    friend bool operator==(const FileDigest&, const FileDigest&) = default;
};
WEFT_FIELDS(FileDigest, size, hash);

[[nodiscard]] std::uint64_t digest_of(std::span<const std::byte> bytes);
/// A failure names the file.
[[nodiscard]] Result<FileDigest> digest_of_file(const std::filesystem::path& path);

/// The path in UTF-8, for messages.
[[nodiscard]] std::string to_text(const std::filesystem::path& path);

}  // namespace weft::detail::sharding
