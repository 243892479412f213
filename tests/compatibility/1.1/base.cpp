// What 1.1 added to the basic types.

#include <string>

#include "../1.0/check.hpp"

namespace proof {
namespace {

CASE(a_result_copies_a_value_that_it_may_not_move) {
    const std::string word = "kept";
    const weft::Result<std::string> result = word;
    CHECK(*result == "kept" && word == "kept");
}

}  // namespace
}  // namespace proof
