#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include <weft/save/binary/private/binary.hpp>

namespace support {

/// Gives what looks like a binary save the size and checksum that it should have, so that changes to it
/// reach the parser. Leaves other bytes alone.
inline std::string sealed(std::string bytes) {
    using namespace weft::detail::saving;
    if (!looks_binary(bytes_of(bytes)) || bytes.size() < header_size + checksum_size) return bytes;
    const auto put_before = [&](std::size_t end, std::uint64_t number) {
        for (std::size_t i = 0; i < 8; ++i) bytes[end - 8 + i] = static_cast<char>(number >> (8 * i));
    };
    put_before(header_size, bytes.size());
    put_before(bytes.size(), checksum(bytes_of(bytes).first(bytes.size() - checksum_size)));
    return bytes;
}

}  // namespace support
