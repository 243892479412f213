// From text to a tree. The only file that sees nlohmann_json.

#include <algorithm>
#include <bit>
#include <clocale>
#include <cstdlib>
#include <iterator>
#include <limits>

#include <nlohmann/json.hpp>

#include <weft/save/private/tree.hpp>

namespace weft::detail::saving {
namespace {

/// Tells how far the parser has read, which its events do not.
struct Cursor : std::iterator_traits<const char*> {
    Cursor(const char* start, const char** progress) : at(start), reached(progress) {}

    const char& operator*() const { return *at; }
    Cursor& operator++() { return *this += 1; }
    Cursor& operator--() { return *this += -1; }
    Cursor& operator+=(std::ptrdiff_t distance) {
        *reached = at += distance;
        return *this;
    }
    friend bool operator==(const Cursor& a, const Cursor& b) { return a.at == b.at; }

    const char* at;
    const char** reached;
};

struct Encoding {
    std::size_t unit = 1;
    bool big_endian = false;
};

/// JSON starts with an ASCII letter, so without a byte order mark the zeros tell.
Encoding encoding_of(std::string_view text) {
    using namespace std::string_view_literals;
    const auto zero = [&](std::size_t index) { return index < text.size() && text[index] == 0; };
    if (zero(0) && zero(1)) return {4, true};
    if (text.starts_with("\xFF\xFE\0\0"sv) || (zero(1) && zero(2) && zero(3))) return {4, false};
    if (text.starts_with("\xFE\xFF") || zero(0)) return {2, true};
    if (text.starts_with("\xFF\xFE") || zero(1)) return {2, false};
    return {};
}

/// Calls `visit(position)` for each letter outside white space and comments. A string counts as its quote.
template <class Visit>
void each_letter(std::string_view text, Visit visit) {
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char letter = text[i];
        if (letter == ' ' || letter == '\n' || letter == '\r' || letter == '\t') continue;
        if (letter == '/') {
            const bool is_block = text.substr(i, 2) == "/*";
            i = is_block ? text.find("*/", i + 2) : text.find_first_of("\r\n", i);
            if (i == std::string_view::npos) return;
            if (is_block) ++i;
            continue;
        }
        visit(i);
        if (letter != '"') continue;
        for (++i; i < text.size() && text[i] != '"'; ++i) {
            if (text[i] == '\\') ++i;
        }
    }
}

/// The library keeps all that it has read since a string or number last began. An error makes several
/// copies of that, with eight bytes for each control character. This is the most that it may come to.
std::uint64_t lexer_cost(std::string_view stretch) {
    const auto controls = std::ranges::count_if(stretch, [](unsigned char byte) { return byte < 0x20; });
    return 12 * (stretch.size() + 7 * static_cast<std::uint64_t>(controls));
}

/// Calls `visit(position)` for each comma between a value and a closing bracket, and returns the highest
/// `lexer_cost` that is worth counting.
template <class Visit>
std::uint64_t survey(std::string_view text, Visit visit) {
    constexpr std::size_t absent = std::string_view::npos;
    constexpr std::size_t short_stretch = 256;
    std::size_t comma = absent;
    char last = '[';
    std::size_t start = 0;
    std::uint64_t cost = 0;
    const auto end_stretch = [&](std::size_t at) {
        if (at - start > short_stretch) cost = std::max(cost, lexer_cost(text.substr(start, at - start)));
        start = at;
    };
    each_letter(text, [&](std::size_t at) {
        const char letter = text[at];
        if ((letter == ']' || letter == '}') && comma != absent) visit(comma);
        const bool follows_value = last != '[' && last != '{' && last != ',';
        comma = letter == ',' && follows_value ? at : absent;
        const bool is_numeral = letter == '-' || (letter >= '0' && letter <= '9');
        if (letter == '"' || (is_numeral && (!follows_value || last == ':'))) end_stretch(at);
        last = letter;
    });
    end_stretch(text.size());
    return cost;
}

/// `strtof` wants the locale's decimal point. The library's digits have it before version 3.12, and a dot
/// since.
float float_in(const std::string& digits) {
    char* end = nullptr;
    const float value = std::strtof(digits.c_str(), &end);
    if (*end != '.') return value;
    std::string local = digits;
    local.replace(digits.find('.'), 1, std::localeconv()->decimal_point);
    return std::strtof(local.c_str(), nullptr);
}

/// The library's message, without its error code and position.
std::string reason_in(std::string_view message) {
    if (message.find("ill-formed UTF-8") != std::string_view::npos) {
        return "this is not UTF-8 text. Save the file as UTF-8 or UTF-16.";
    }
    const bool bad_word = message.find("invalid literal") != std::string_view::npos;
    if (bad_word && (message.ends_with("N'") || message.ends_with("I'"))) {
        return R"(JSON has no NaN, Infinity or None. Write "nan", "inf" or null.)";
    }
    const std::size_t dash = message.find(" - ");
    message.remove_prefix(dash != std::string_view::npos ? dash + 3 : message.find("] ") + 2);
    return join({"this is not valid JSON: ", excerpt(message, 200), "."});
}

}  // namespace

/// Receives nlohmann_json's events.
class Tree::Parser {
public:
    Parser(Tree& tree, const LoadLimits& limits)
        : tree_(tree), limits_(limits), reached_(tree.text_.data()) {}

    Result<> run() {
        const Cursor begin{reached_, &reached_};
        const Cursor end{reached_ + tree_.text_.size(), &reached_};
        if (nlohmann::json::sax_parse(begin, end, this, nlohmann::json::input_format_t::json, true, true))
            return {};
        return Error{tree_.overdrawn_ ? tree_.budget_.complaint() : std::move(error_)};
    }

    bool null() { return add({}); }
    bool boolean(bool value) { return add({Token::boolean, value ? 1U : 0U}); }
    bool number_unsigned(std::uint64_t value) { return add({Token::natural, value}); }
    /// Called for whatever has a minus sign, "-0" included.
    bool number_integer(std::int64_t value) {
        return add({Token::negative, 0 - static_cast<std::uint64_t>(value)});
    }
    bool number_float(double value, const std::string& digits) {
        if (!add({Token::real64, std::bit_cast<std::uint64_t>(value)})) return false;
        tree_.nodes_.back().extra = std::bit_cast<std::uint32_t>(float_in(digits));
        return true;
    }
    bool string(const std::string& text) { return add({Token::string, 0, text}); }
    static bool binary(const nlohmann::json::binary_t& /*bytes*/) { return false; }

    bool start_array(std::size_t /*size*/) { return open(Token::array); }
    bool start_object(std::size_t /*size*/) { return open(Token::object); }
    bool key(const std::string& name) {
        tree_.key(name);
        return !tree_.overdrawn_;
    }
    bool end_array() {
        tree_.close();
        return true;
    }
    bool end_object() {
        const std::uint32_t object = tree_.open_.back();
        tree_.close();
        last_object_of_key_.resize(tree_.keys_.size());
        for (std::uint32_t at = object + 1; at != tree_.nodes_[object].end; at = tree_.nodes_[at].end) {
            const Node& member = tree_.nodes_[at];
            if (std::exchange(last_object_of_key_[member.key], object + 1) != object + 1) continue;
            return refuse(member.position, join({"the key ", in_quotes(tree_.keys_[member.key]),
                                                 " appears twice in one object. Remove one."}));
        }
        return true;
    }

    bool parse_error(std::size_t /*position*/, const std::string& /*token*/, const std::exception& error) {
        return refuse(position(), reason_in(error.what()));
    }

private:
    /// Of the last letter read, which is on the line of the last token.
    [[nodiscard]] std::uint32_t position() const {
        return static_cast<std::uint32_t>(std::max<std::ptrdiff_t>(reached_ - tree_.text_.data() - 1, 0));
    }

    bool refuse(std::size_t at, std::string_view why) {
        error_ = join({"line ", std::to_string(tree_.line_at(at)), ": ", why});
        return false;
    }

    bool add(const Scalar& value) {
        tree_.next_position_ = position();
        tree_.scalar(value);
        return !tree_.overdrawn_;
    }

    bool open(Token token) {
        if (tree_.open_.size() >= limits_.max_depth) return refuse(position(), too_deep(limits_));
        tree_.next_position_ = position();
        tree_.open(token, false);
        return !tree_.overdrawn_;
    }

    Tree& tree_;
    const LoadLimits& limits_;
    const char* reached_;
    std::vector<std::uint32_t> last_object_of_key_;
    std::string error_;
};

Result<> Tree::parse(std::string_view text, const LoadLimits& limits) {
    if (text.size() > limits.max_bytes) return Error{too_large(limits)};
    if (text.starts_with('\x89')) return Error{"it is binary data, not JSON."};
    if (const auto [unit, big_endian] = encoding_of(text); unit != 1) {
        // A unit of UTF-16 takes up to three bytes, and one of UTF-32 up to four.
        if (!budget_.spend(text.size() / unit, unit == 2 ? 3 : 4)) return Error{budget_.complaint()};
        std::optional<std::string> widened = widen_to_utf8(text, unit, big_endian);
        if (!widened) return Error{"it is not text in UTF-8, UTF-16 or UTF-32."};
        text = cleaned_ = std::move(*widened);
    }
    if (text.size() > std::numeric_limits<std::uint32_t>::max())
        return Error{"JSON can be at most 4 GiB long."};
    const std::uint64_t cost = survey(text, [&](std::size_t position) {
        if (cleaned_.empty() && afford(text.size())) cleaned_ = text;
        if (!overdrawn_) cleaned_[position] = ' ';
    });
    if (overdrawn_ || cost > budget_.left()) return Error{budget_.complaint()};
    text_ = cleaned_.empty() ? text : cleaned_;
    while (text_.starts_with("\xEF\xBB\xBF")) text_.remove_prefix(3);
    if (text_.find_first_not_of(" \t\r\n") == std::string_view::npos) return Error{"it is empty."};
    // The library would take it for the end, and ignore the rest.
    if (const std::size_t zero = text_.find('\0'); zero != std::string_view::npos) {
        return Error{
            join({"line ", std::to_string(line_at(zero)), ": there is a zero byte, which is not JSON."})};
    }
    return Parser{*this, limits}.run();
}

}  // namespace weft::detail::saving
