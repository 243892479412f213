#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace support {

/// Notes what happens as words, so that a test can state the order in one line.
class Journal {
public:
    void note(std::string_view word) {
        if (!text_.empty()) text_ += ' ';
        text_ += word;
    }

    template <class Number>
    void note(std::string_view word, Number number) {
        note(std::string{word} + std::to_string(number));
    }

    /// A system that notes the word.
    auto noting(std::string word) {
        return [this, own = std::move(word)] { note(own); };
    }

    /// The words since the last call, with spaces between.
    std::string take() { return std::exchange(text_, {}); }

private:
    std::string text_;
};

}  // namespace support
