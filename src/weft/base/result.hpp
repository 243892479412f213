#pragma once

// `Result` carries the failures that a correct program must expect, such as a damaged file. It never fails
// silently: taking the value of a failure reports its error as misuse.

#include <optional>
#include <type_traits>
#include <utility>

#include <weft/base/error.hpp>

namespace weft {

template <class T = void>
class Result;

/// Success, or the error that says why not.
template <>
class [[nodiscard]] Result<void> {
public:
    /// A success.
    Result() = default;
    /// A failure.
    Result(Error error) : error_(std::move(error)) {}

    /// Whether it is a success.
    explicit operator bool() const { return !error_.has_value(); }

    /// Why it failed. Asking a success is misuse.
    [[nodiscard]] const Error& error() const {
        if (!error_) detail::fail("error() was called on a Result that succeeded. Test the Result first.");
        return *error_;
    }

    /// Reports a failure as misuse, for callers who expect none.
    void value() const {
        if (error_) detail::fail(error_->message);
    }

private:
    std::optional<Error> error_;
};

/// A `T`, or the error that says why there is none.
template <class T>
class [[nodiscard]] Result {
public:
    /// A success.
    Result(T&& value) : value_(std::move(value)) {}
    /// A success, with a copy of the value.
    Result(const T& value)
        requires std::is_copy_constructible_v<T>
        : value_(value) {}
    /// A failure.
    Result(Error error) : status_(std::move(error)) {}

    /// Whether it is a success.
    explicit operator bool() const { return value_.has_value(); }

    /// Why it failed. Asking a success is misuse.
    [[nodiscard]] const Error& error() const { return status_.error(); }

    /// The value. On a failure, reports the error as misuse.
    [[nodiscard]] T& value() & { return status_.value(), *value_; }
    /// The value, for reading. On a failure, reports the error as misuse.
    [[nodiscard]] const T& value() const& { return status_.value(), *value_; }
    /// The value, moved out, so that it outlives a temporary `Result`.
    T value() && { return std::move(value()); }

    /// The same as `value()`.
    T& operator*() & { return value(); }
    /// The same as `value()`.
    const T& operator*() const& { return value(); }
    /// The same as `value()`.
    T operator*() && { return std::move(value()); }
    /// Reaches a member of `value()`.
    T* operator->() { return status_.value(), value_.operator->(); }
    /// Reaches a member of `value()`.
    const T* operator->() const { return status_.value(), value_.operator->(); }

private:
    std::optional<T> value_;
    Result<> status_;
};

}  // namespace weft
