// A file is hashed a block at a time, each with the hash so far as its seed, so any size takes little memory.

#include <weft/shard/run/private/digest.hpp>

#include <fstream>
#include <vector>

#include <xxhash.h>

namespace weft::detail::sharding {

std::uint64_t digest_of(std::span<const std::byte> bytes) {
    return XXH3_64bits(bytes.data(), bytes.size());
}

Result<FileDigest> digest_of_file(const std::filesystem::path& path) {
    std::error_code error;
    if (!std::filesystem::is_regular_file(path, error))
        return Error{
            join({to_text(path), ": it is missing: ", error ? error.message() : "it is no file", "."})};
    std::ifstream file{path, std::ios::binary};
    // The size of a block is part of the format of checkpoints.
    std::vector<char> block(std::size_t{1} << 16U);
    FileDigest digest;
    while (file.read(block.data(), static_cast<std::streamsize>(block.size())).gcount() > 0) {
        const auto count = static_cast<std::size_t>(file.gcount());
        digest = {digest.size + count, XXH3_64bits_withSeed(block.data(), count, digest.hash)};
    }
    if (!file.eof()) return Error{join({to_text(path), ": it cannot be read."})};
    return digest;
}

std::string to_text(const std::filesystem::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

}  // namespace weft::detail::sharding
