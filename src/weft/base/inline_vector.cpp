// The messages of `InlineVector`, which are kept out of line so that its operations stay small.

#include <weft/base/inline_vector.hpp>

#include <string>

#include <weft/base/error.hpp>

namespace weft::detail {

void fail_past_capacity(const char* call, std::size_t wanted, std::size_t capacity) {
    fail({"InlineVector::", call, "() needs room for ", std::to_string(wanted),
          " elements, but the capacity is ", std::to_string(capacity),
          ". Raise the capacity, or add elements with try_push_back()."});
}

void fail_no_element(const char* call, std::size_t size) {
    fail({"InlineVector::", call, "() was asked for an element that is not there: the size is ",
          std::to_string(size), ". Check size() first."});
}

}  // namespace weft::detail
