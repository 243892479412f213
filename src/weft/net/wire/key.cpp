// Makes keys and reads them from files. No message shows any part of a key.

#include <weft/net/wire/key.hpp>

#include <algorithm>
#include <fstream>

#include <weft/base/detail/text.hpp>
#include <weft/net/wire/private/dtls.hpp>

namespace weft::net {

SharedKey random_key() {
    SharedKey key;
    detail::netcode::Randomness{}.fill(key.bytes);
    return key;
}

Result<SharedKey> read_key(const std::filesystem::path& path) {
    const auto refuse = [&](std::string_view why) {
        const std::u8string name = path.u8string();
        return Error{detail::join({std::string(name.begin(), name.end()), ": ", why,
                                   ". A key is 32 random bytes, or 64 hexadecimal digits. Make one with: "
                                   "head -c 32 /dev/urandom > FILE"})};
    };
    std::ifstream file{path, std::ios::binary};
    constexpr std::size_t longest = 256;
    std::string text(longest, '\0');
    file.read(text.data(), longest);
    if (!file.is_open() || file.bad()) return refuse("the key file cannot be read");
    text.resize(static_cast<std::size_t>(file.gcount()));
    if (text.size() == longest) return refuse("this is too long for a key");

    SharedKey key;
    const auto is_space = [](char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); };
    if (text.size() == key.bytes.size()) {
        if (std::ranges::all_of(text, [&](char c) { return is_space(c) || (c > ' ' && c <= '~'); }))
            return refuse("this is a password, which could be guessed");
        std::ranges::copy(std::as_bytes(std::span{text}), key.bytes.begin());
        return key;
    }
    std::erase_if(text, is_space);
    if (text.size() != 2 * key.bytes.size()) return refuse("this is not a key");
    for (std::size_t at = 0; at < key.bytes.size(); ++at) {
        const auto byte = detail::parse_integer<std::uint8_t>(std::string_view{text}.substr(2 * at, 2), 16);
        if (!byte) return refuse("this is not a key");
        key.bytes[at] = std::byte{*byte};
    }
    return key;
}

}  // namespace weft::net
