#pragma once

// The secret that a session's peers share. It is used as it is, with no stretching, so it must be random: a
// password could be guessed from one recorded handshake.

#include <array>
#include <cstddef>
#include <filesystem>

#include <weft/base/result.hpp>
#include <weft/reflect/fields.hpp>

namespace weft::net {

/// Admits its holder to a session, and encrypts the session. `encode(key)` gives the bytes of a file for
/// `read_key`.
struct SharedKey {
    /// Random bytes, never a password.
    std::array<std::byte, 32> bytes{};
};
WEFT_FIELDS(SharedKey, bytes);

/// A new key from the system's source of randomness. Any thread may call it.
[[nodiscard]] SharedKey random_key();

/// Reads a file of exactly 32 bytes, or of 64 hexadecimal digits and any white space. It refuses 32 bytes
/// that are all text, which is a password.
[[nodiscard]] Result<SharedKey> read_key(const std::filesystem::path& path);

}  // namespace weft::net
