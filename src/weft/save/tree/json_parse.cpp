// From text to a tree. RapidJSON reads the encodings and the syntax, and fast_float the real numbers, which
// RapidJSON itself does not always round to the nearest. No other file sees either library.

#include <algorithm>
#include <bit>
#include <limits>

// Both libraries get namespaces of Weft's own, so that they cannot clash with a host's copies.
#undef RAPIDJSON_NAMESPACE
#undef RAPIDJSON_NAMESPACE_BEGIN
#undef RAPIDJSON_NAMESPACE_END
#define RAPIDJSON_NAMESPACE weft_rapidjson
#define fast_float weft_fast_float  // NOLINT(readability-identifier-naming)
// RapidJSON's guess that a number is too large is wrong for some, such as 0e999. See `JsonText::overrules`.
#define RAPIDJSON_PARSE_ERROR(code, offset) \
    do {                                    \
        if (is.overrules(code)) break;      \
        SetParseError(code, offset);        \
        return;                             \
    } while (false)
#include <fast_float/fast_float.h>
#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>
#undef fast_float

#include <weft/save/tree/private/tree.hpp>

namespace weft::detail::saving {

namespace json = weft_rapidjson;

/// UTF-8 text as a stream for RapidJSON, which takes a zero for the end. It poses as one that is parsed in
/// place, and gathers each string itself: RapidJSON's own buffer knows no limit, and ignores a failed
/// allocation.
class JsonText : public json::MemoryStream {
public:
    JsonText(std::string_view text, const Budget& budget)
        : MemoryStream(text.data(), text.size()), budget_(budget) {}

    // NOLINTBEGIN(readability-identifier-naming)
    /// RapidJSON ends a `//` comment only at a line feed, and a line may end in a lone carriage return.
    char Take() {
        const char letter = MemoryStream::Take();
        return letter == '\r' ? '\n' : letter;
    }

    char* PutBegin() {
        string_.clear();
        return nullptr;
    }
    void Put(char letter) {
        string_ += letter;
        if (string_.size() <= budget_.left()) return;
        overdrawn_ = true;
        end_ = src_;
    }
    std::size_t PutEnd(char* /*begin*/) const { return string_.size(); }
    // NOLINTEND(readability-identifier-naming)

    /// The string that has just been read, without the zero that RapidJSON ends it with.
    [[nodiscard]] std::string_view last_string() const { return {string_.data(), string_.size() - 1}; }
    /// Whether a string is past the budget, which ends the text.
    [[nodiscard]] bool overdrawn() const { return overdrawn_; }

    /// Whether to go on after an error, which is so for a number that RapidJSON takes for too large. It is
    /// then spared all but the last of the digits that follow, on which its own sums would overflow.
    bool overrules(json::ParseErrorCode code) {
        if (code != json::kParseErrorNumberTooBig) return false;
        const char* after =
            std::find_if(src_, end_, [](char letter) { return letter < '0' || letter > '9'; });
        if (after != src_) src_ = after - 1;
        return true;
    }

    /// The number that has just been read, with any digits that were skipped.
    [[nodiscard]] std::string_view last_number() const {
        const std::string_view read{begin_, Tell()};
        return read.substr(read.find_last_not_of("0123456789.-e+E") + 1);
    }

private:
    const Budget& budget_;
    std::string string_;
    bool overdrawn_ = false;
};

namespace {

/// A string as a stream for RapidJSON to write to.
struct Appender {
    using Ch = char;
    void Put(char letter) { text += letter; }  // NOLINT(readability-identifier-naming)
    std::string& text;
};

template <class Real>
Real nearest(std::string_view digits) {
    Real value = 0;  // Beyond the type's range it becomes an infinity or a zero.
    weft_fast_float::from_chars(digits.data(), digits.data() + digits.size(), value);
    return value;
}

/// `rest` is the text from where RapidJSON gave up.
std::string reason_for(json::ParseErrorCode code, std::string_view rest) {
    if (rest.starts_with('\0')) return "there is a zero byte, which is not JSON.";
    if (code == json::kParseErrorValueInvalid && (rest.starts_with('N') || rest.starts_with('I')))
        return R"(JSON has no NaN, Infinity or None. Write "nan", "inf" or null.)";
    constexpr std::string_view invalid = "this is not valid JSON: ";
    if (rest.empty()) return join({invalid, "unexpected end of input."});
    if (code == json::kParseErrorStringEscapeInvalid && !rest.starts_with('\\'))
        return join(
            {invalid,
             R"(a string lacks its closing quote, or has a line break or a tab. Write those as \n and \t.)"});
    const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
    return join(
        {invalid, json::GetParseError_En(code), line.empty() ? "" : " It stops before: ", excerpt(line, 20)});
}

}  // namespace

/// Receives RapidJSON's events.
class Tree::Parser : public json::BaseReaderHandler<json::UTF8<>, Parser> {
public:
    Parser(Tree& tree, const LoadLimits& limits)
        : tree_(tree), limits_(limits), text_(tree.text_, tree.budget_) {}

    Result<> run() {
        constexpr unsigned flags = json::kParseCommentsFlag | json::kParseTrailingCommasFlag |
                                   json::kParseNumbersAsStringsFlag | json::kParseInsituFlag;
        const json::ParseResult result = json::Reader{}.Parse<flags>(text_, *this);
        if (tree_.overdrawn_ || text_.overdrawn()) return Error{tree_.budget_.complaint()};
        const std::size_t stop = result.IsError() ? result.Offset() : text_.Tell();
        if (!result.IsError() && stop == tree_.text_.size()) return {};
        if (error_.empty()) refuse(stop, reason_for(result.Code(), tree_.text_.substr(stop)));
        return Error{std::move(error_)};
    }

    // NOLINTBEGIN(readability-identifier-naming)
    bool Null() { return add({}); }
    bool Bool(bool value) { return add({Token::boolean, value ? 1U : 0U}); }
    bool RawNumber(const char* /*start*/, std::size_t /*size*/, bool /*copy*/) {
        return number(text_.last_number());
    }
    bool String(const char* /*start*/, std::size_t /*size*/, bool /*copy*/) {
        return check_unicode() && add({Token::string, 0, text_.last_string()});
    }
    bool Key(const char* /*start*/, std::size_t /*size*/, bool /*copy*/) {
        tree_.key(text_.last_string());
        return !tree_.overdrawn_ && check_unicode();
    }
    bool StartArray() { return open(Token::array); }
    bool StartObject() { return open(Token::object); }
    bool EndArray(std::size_t /*size*/) {
        tree_.close();
        return true;
    }
    bool EndObject(std::size_t /*size*/) {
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
    // NOLINTEND(readability-identifier-naming)

private:
    /// Of the last letter read, which is on the line of the last token.
    [[nodiscard]] std::uint32_t position() const { return static_cast<std::uint32_t>(text_.Tell() - 1); }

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

    bool number(std::string_view digits) {
        const bool negative = digits.starts_with('-');
        const auto magnitude = parse_integer<std::uint64_t>(digits.substr(negative ? 1 : 0));
        if (magnitude && (!negative || *magnitude <= 1ULL << 63U))
            return add({negative ? Token::negative : Token::natural, *magnitude});
        const auto bits = std::bit_cast<std::uint64_t>(nearest<double>(digits));
        if (bits << 1U == std::bit_cast<std::uint64_t>(std::numeric_limits<double>::infinity()) << 1U)
            return refuse(position(), join({excerpt(digits), " overflows a double."}));
        if (!add({Token::real64, bits})) return false;
        tree_.nodes_.back().extra = std::bit_cast<std::uint32_t>(nearest<float>(digits));
        return true;
    }

    /// RapidJSON's own check would let an escaped half of a surrogate pair through.
    bool check_unicode() {
        return is_utf8(text_.last_string()) ||
               refuse(position(), "this is not UTF-8 text. Save the file as UTF-8 or UTF-16.");
    }

    Tree& tree_;
    const LoadLimits& limits_;
    JsonText text_;
    std::vector<std::uint32_t> last_object_of_key_;
    std::string error_;
};

Result<> Tree::parse(std::string_view text, const LoadLimits& limits) {
    if (text.size() > limits.max_bytes) return Error{too_large(limits)};
    if (text.starts_with('\x89')) return Error{"it is binary data, not JSON."};

    // Without a byte order mark, RapidJSON goes by the first two letters if both are ASCII, and else by this.
    const std::size_t zero = text.substr(0, 2).find('\0');
    json::MemoryStream bytes{text.data(), text.size()};
    json::AutoUTFInputStream<unsigned, json::MemoryStream> letters{bytes, zero == 0   ? json::kUTF16BE
                                                                          : zero == 1 ? json::kUTF16LE
                                                                                      : json::kUTF8};
    if (letters.GetType() != json::kUTF8) {
        // A unit of UTF-16 takes up to three bytes, and one of UTF-32 up to four.
        const bool is_utf32 = letters.GetType() >= json::kUTF32LE;
        if (!budget_.spend(text.size() / 2, is_utf32 ? 2 : 3)) return Error{budget_.complaint()};
        Appender utf8{converted_};
        bool is_sound = true;
        while (is_sound && (letters.Peek() != 0 || bytes.Tell() < text.size()))
            is_sound = json::Transcoder<json::AutoUTF<unsigned>, json::UTF8<>>::Transcode(letters, utf8);
        is_sound = is_sound && text.size() % (is_utf32 ? 4 : 2) == 0;
        text = text_ = converted_;
        if (!is_sound) {
            return Error{join({"line ", std::to_string(line_at(text.size())),
                               ": this is not text in UTF-8, UTF-16 or UTF-32."})};
        }
    }
    if (text.size() > std::numeric_limits<std::uint32_t>::max())
        return Error{"JSON can be at most 4 GiB long."};
    text_ = text;
    while (text_.starts_with("\xEF\xBB\xBF")) text_.remove_prefix(3);
    if (text_.find_first_not_of(" \t\r\n") == std::string_view::npos) return Error{"it is empty."};
    return Parser{*this, limits}.run();
}

}  // namespace weft::detail::saving
