// The one place that decides between throwing an error and aborting, and the home of the program's error
// handler. The choice follows how the library was compiled, so callers need no `#ifdef`.

#include <weft/base/error.hpp>

#include <atomic>
#include <cstdio>
#include <cstdlib>

namespace weft {
namespace {

void print_error(const Error& error) {
    std::fprintf(stderr, "weft: %s\n", error.what());
}

std::atomic<ErrorHandler> error_handler{print_error};

}  // namespace

const char* Error::what() const noexcept {
    return message.c_str();
}

ErrorHandler set_error_handler(ErrorHandler handler) {
    return error_handler.exchange(handler != nullptr ? handler : print_error);
}

namespace detail {

std::string join(std::initializer_list<std::string_view> pieces) {
    std::string text;
    for (const std::string_view piece : pieces) text += piece;
    return text;
}

void fail(std::string_view message) {
#ifdef __cpp_exceptions
    throw Error(std::string(message));
#else
    abort_with(message);
#endif
}

void abort_with(std::string_view message) noexcept {
    error_handler.load()(Error(std::string(message)));
    std::abort();
}

void fail(std::initializer_list<std::string_view> pieces) {
    fail(join(pieces));
}

}  // namespace detail
}  // namespace weft
