// Prints values as JSON text that reads back bit for bit. What JSON cannot hold exactly goes in a string:
// infinities, NaNs, very large integers, and the hex digits of bytes that are not UTF-8.

#include <weft/save/tree/private/sink.hpp>

#include <bit>
#include <charconv>
#include <limits>
#include <utility>

#include <weft/base/error.hpp>
#include <weft/save/io/private/text.hpp>

namespace weft::detail::saving {
namespace {

template <class... Arguments>
void append_number(std::string& json, Arguments... arguments) {
    char digits[32];
    json.append(digits, std::to_chars(digits, digits + sizeof digits, arguments...).ptr);
}

/// Looks only at bits, since a signalling NaN may not survive a trip through a register.
template <class Real, class Bits>
void append_real(std::string& json, Bits bits, std::uint64_t plain_nan) {
    constexpr auto infinity = std::bit_cast<Bits>(std::numeric_limits<Real>::infinity());
    const Bits magnitude = bits & (std::numeric_limits<Bits>::max() >> 1U);
    if (magnitude == 0 && bits != 0) {
        json += "-0.0";  // Most readers take "-0" for the integer 0.
    } else if (magnitude < infinity) {
        append_number(json, std::bit_cast<Real>(bits));
    } else if (magnitude == infinity) {
        json += bits == infinity ? R"("inf")" : R"("-inf")";
    } else if (bits == plain_nan) {
        json += R"("nan")";
    } else {
        json += "\"nan:";
        append_number(json, bits, 16);
        json += '"';
    }
}

void append_string(std::string& json, std::string_view text) {
    if (is_utf8(text)) return append_quoted(json, text);
    json += R"({"hex": ")";
    for (const char letter : text) json += in_hex(static_cast<unsigned char>(letter));
    json += "\"}";
}

void append_scalar(std::string& json, const Scalar& value) {
    if (value.token == Token::string) return append_string(json, value.text);
    if (value.token == Token::real64) return append_real<double>(json, value.bits, plain_nan64);
    if (value.token == Token::real32) {
        return append_real<float>(json, static_cast<std::uint32_t>(value.bits), plain_nan32);
    }
    if (value.token == Token::null || value.token == Token::boolean) {
        json += value.token == Token::null ? "null" : value.bits != 0 ? "true" : "false";
        return;
    }
    if (value.bits > largest_exact) json += '"';
    if (value.token == Token::negative) json += '-';
    append_number(json, value.bits);
    if (value.bits > largest_exact) json += '"';
}

}  // namespace

void JsonPrinter::new_line() {
    text += '\n';
    for (const Level& level : levels_) text.append(level.spread ? 2 : 0, ' ');
}

void JsonPrinter::separate() {
    constexpr std::size_t piece_size = std::size_t{1} << 16U;
    if (text.size() >= piece_size && drain) {
        drain(text);
        text.clear();
    }
    if (std::exchange(after_key_, false) || levels_.empty()) return;
    Level& level = levels_.back();
    if (!std::exchange(level.empty, false)) text += level.spread ? "," : ", ";
    if (level.spread) new_line();
}

void JsonPrinter::open(Token token, bool spread) {
    separate();
    text += token == Token::array ? '[' : '{';
    levels_.push_back({token == Token::array ? ']' : '}', spread});
}

void JsonPrinter::close() {
    const Level level = levels_.back();
    levels_.pop_back();
    if (level.spread && !level.empty) new_line();
    text += level.closer;
}

void JsonPrinter::key(std::string_view name) {
    separate();
    append_quoted(text, name);
    text += ": ";
    after_key_ = true;
}

void JsonPrinter::scalar(const Scalar& value) {
    separate();
    append_scalar(text, value);
}

std::string to_json(const Scalar& value) {
    std::string json;
    append_scalar(json, value);
    return json;
}

void extend_path(std::string& path, std::string_view key) {
    if (is_name(key) && key.find_first_of(".[]\" ") == std::string_view::npos) {
        path += join({path.empty() ? "" : ".", key});
    } else {
        path += join({"[", to_json({Token::string, 0, key}), "]"});
    }
}

void extend_path(std::string& path, std::size_t index) {
    path += join({"[", std::to_string(index), "]"});
}

}  // namespace weft::detail::saving
