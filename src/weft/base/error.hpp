#pragma once

// How Weft reports misuse: `fail` throws an `Error`, or in a build without exceptions calls a handler and
// aborts. The scope guards here let the rest of the library clean up in the same way in both kinds of build.

#include <exception>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

#include <weft/base/detail/compiler.hpp>

namespace weft {

/// What went wrong. Misuse throws one; an expected failure returns one in a `Result`.
class Error : public std::exception {
public:
    /// An error with this message.
    explicit Error(std::string text) : message(std::move(text)) {}

    /// `message`, as a C string that lasts as long as this error.
    [[nodiscard]] const char* what() const noexcept override;

    /// Names the call, the cause and the remedy.
    std::string message;
};

/// Receives misuse in a build without exceptions. The program aborts when it returns.
using ErrorHandler = void (*)(const Error& error);

/// Replaces the whole program's handler, which by default prints to stderr, and returns the previous one.
/// Null restores the default. A build with exceptions calls it only for misuse in a destructor. It runs on
/// the thread of the misuse.
ErrorHandler set_error_handler(ErrorHandler handler);

namespace detail {

/// Joins pieces of a message.
[[nodiscard]] std::string join(std::initializer_list<std::string_view> pieces);

/// Reports misuse: throws, or calls the handler and aborts.
[[noreturn]] WEFT_COLD void fail(std::string_view message);
[[noreturn]] WEFT_COLD void fail(std::initializer_list<std::string_view> pieces);

/// Reports misuse where nothing can be thrown: calls the handler and aborts.
[[noreturn]] WEFT_COLD void abort_with(std::string_view message) noexcept;

/// Lets every step of a series run even if some throw, and keeps the first exception for later.
class FirstError {
public:
    template <class Step>
    void attempt(Step&& step) noexcept {
#ifdef __cpp_exceptions
        try {
            step();
        } catch (...) {
            if (!error_) error_ = std::current_exception();
        }
#else
        step();
#endif
    }

    explicit operator bool() const { return static_cast<bool>(error_); }

    /// Takes over another's exception, unless it has one already.
    void take(FirstError& other) noexcept {
        if (!error_) error_ = other.error_;
        other.error_ = nullptr;
    }

    /// Throws the exception, if there is one, and forgets it.
    void rethrow() {
        if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
    }

private:
    std::exception_ptr error_;
};

/// Runs an action when the scope ends, unless dismissed.
template <class Action>
class Finally {
public:
    explicit Finally(Action action) : action_(std::move(action)) {}
    Finally(const Finally&) = delete;
    Finally& operator=(const Finally&) = delete;
    ~Finally() {
        if (armed_) action_();
    }

    void dismiss() { armed_ = false; }

private:
    Action action_;
    bool armed_ = true;
};

/// Gives a variable another value until the scope ends.
template <class T>
class Override {
public:
    Override(T& variable, T value) : variable_(variable), previous_(std::exchange(variable, value)) {}
    Override(const Override&) = delete;
    Override& operator=(const Override&) = delete;
    ~Override() { variable_ = previous_; }

private:
    T& variable_;
    T previous_;
};

}  // namespace detail
}  // namespace weft
