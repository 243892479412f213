#pragma once

// Values in the shape of JSON, passed along piece by piece. Whatever produces such values writes to a `Sink`,
// and so need not know whether they become text, a tree or a forecast of memory.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <weft/base/entity.hpp>

namespace weft::detail::saving {

enum class Token : std::uint8_t { null, boolean, natural, negative, real32, real64, string, array, object };

/// Whole numbers beyond this go in quotes, since many tools read every JSON number as a double.
inline constexpr std::uint64_t largest_exact = (std::uint64_t{1} << 53U) - 1;

inline constexpr std::uint64_t plain_nan32 = 0x7FC00000;
inline constexpr std::uint64_t plain_nan64 = 0x7FF8000000000000;

struct Scalar {
    Token token = Token::null;
    /// A bool, the magnitude of a whole number, or the bits of a real one.
    std::uint64_t bits = 0;
    /// Any bytes.
    std::string_view text{};
};

inline Scalar signed_scalar(std::uint64_t bits) {
    return bits >> 63U != 0 ? Scalar{Token::negative, 0 - bits} : Scalar{Token::natural, bits};
}

class Sink {
public:
    /// Starts an array or an object. `spread` asks for a line per element.
    virtual void open(Token token, bool spread) = 0;
    virtual void close() = 0;
    /// Names the next value of an object, in UTF-8.
    virtual void key(std::string_view name) = 0;
    virtual void scalar(const Scalar& value) = 0;

    void string(std::string_view text) { scalar({Token::string, 0, text}); }
    void natural(std::uint64_t value) { scalar({Token::natural, value}); }
    void handle(Entity entity) { string(to_string(entity)); }

protected:
    ~Sink() = default;
};

/// Writes JSON text.
class JsonPrinter final : public Sink {
public:
    void open(Token token, bool spread) override;
    void close() override;
    void key(std::string_view name) override;
    void scalar(const Scalar& value) override;

    std::string text;
    /// If set, takes the text in pieces as it grows. The last piece stays in `text`.
    std::function<void(std::string_view)> drain;

private:
    struct Level {
        char closer;
        bool spread;
        bool empty = true;
    };

    void separate();
    void new_line();

    std::vector<Level> levels_;
    bool after_key_ = false;
};

[[nodiscard]] std::string to_json(const Scalar& value);

/// Extends a path such as `items[2].count` by an object's key or an array's index.
void extend_path(std::string& path, std::string_view key);
void extend_path(std::string& path, std::size_t index);

}  // namespace weft::detail::saving
