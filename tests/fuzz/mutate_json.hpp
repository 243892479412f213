#pragma once

// Changing random bytes of JSON mostly tests the parser. Changing whole values reaches the code behind it.

#include <array>
#include <random>
#include <string>
#include <string_view>
#include <vector>

namespace fuzz {

struct Piece {
    /// Where its key starts, or else `begin`.
    std::size_t key = 0;
    std::size_t begin = 0;
    std::size_t end = 0;
};

/// Where the values are. For text that is not JSON, it is a guess.
inline std::vector<Piece> pieces_of(std::string_view text) {
    constexpr std::size_t none = std::string_view::npos;
    std::vector<Piece> pieces;
    std::vector<Piece> open;
    std::size_t key = none;
    for (std::size_t at = 0; (at = text.find_first_not_of(" \n,:", at)) != none;) {
        const char first = text[at];
        Piece piece{std::min(key, at), at, at + 1};
        key = none;
        if (first == '"') piece.end = std::min(text.find('"', at + 1), text.size() - 1) + 1;
        if (std::string_view{"\"{}[]"}.find(first) == none)
            piece.end = std::min(text.find_first_of(" \n,]}", at), text.size());
        at = piece.end;
        if (first == '{' || first == '[') {
            open.push_back(piece);
        } else if ((first == '}' || first == ']') && !open.empty()) {
            pieces.push_back({open.back().key, open.back().begin, at});
            open.pop_back();
        } else if (text.substr(at, 1) == ":") {
            key = piece.begin;
        } else {
            pieces.push_back(piece);
        }
    }
    return pieces;
}

/// Removes, repeats, copies or replaces one value.
inline std::string mutate_json(std::string_view text, unsigned seed) {
    static constexpr auto numbers = std::to_array<std::string_view>(
        {"0", "1", "2", "3", "-1", "255", "4095", "2147483647", "4294967295", "8796093022208", "0.5", "-0.0",
         "3e38", "-3e38", "1e308", "1e-320", "18446744073709551615", "-9223372036854775808", R"("nan")"});
    static constexpr auto others = std::to_array<std::string_view>(
        {"null", "true", "{}", "[]", R"("")", R"("0v1")", R"("1v1")", R"("2v1")", R"("3v2")", R"("5v0")",
         R"("9v4294967295")", R"("4095v1")", R"("4294967295v1")", R"("\n")", R"({"hex": "ff"})"});
    const std::vector<Piece> pieces = pieces_of(text);
    std::string result{text};
    if (pieces.empty()) return result;
    std::mt19937 random{seed};
    const auto any = [&](const auto& all) { return all[random() % all.size()]; };
    const Piece piece = any(pieces);
    const auto key_of = [&](Piece it) { return text.substr(it.key, it.begin - it.key); };
    const auto replace = [&](std::string_view with) {
        return result.replace(piece.begin, piece.end - piece.begin, with);
    };
    const auto insert = [&](Piece it) {
        return result.insert(piece.key, std::string{text.substr(it.key, it.end - it.key)}.append(","));
    };
    // A value that starts the same way is likely to fit.
    Piece other = any(pieces);
    for (int tries = 0; tries < 20 && text[other.begin] != text[piece.begin]; ++tries) other = any(pieces);
    switch (random() % 7) {
        case 0:
            return result.erase(piece.key,
                                piece.end - piece.key + (text.substr(piece.end, 1) == "," ? 1 : 0));
        case 1:
            return insert(key_of(piece).empty() ? piece : other);
        case 2:
            return result.replace(piece.key, key_of(piece).size(), key_of(other));
        case 3:
            return replace(text.substr(other.begin, other.end - other.begin));
        case 4:
            return replace(any(others));
        default:
            return replace(text[piece.begin] == '"' ? any(others) : any(numbers));
    }
}

}  // namespace fuzz
