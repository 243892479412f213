// Uses all that Weft 1.0 made public, and relies on nothing but what it promised.

#include <cstdio>
#include <exception>
#include <utility>
#include <vector>

#include "check.hpp"

namespace {

int checks = 0;
int failures = 0;

auto& cases() {
    static std::vector<std::pair<const char*, void (*)()>> all;
    return all;
}

}  // namespace

bool proof::enlist(const char* name, void (*function)()) {
    cases().emplace_back(name, function);
    return true;
}

void proof::check(bool holds, const char* text, const char* file, int line) {
    ++checks;
    if (holds) return;
    ++failures;
    std::printf("%s:%d: this no longer holds: %s\n", file, line, text);
}

int main() {
    for (const auto& [name, function] : cases()) {
        try {
            function();
        } catch (const std::exception& error) {
            ++failures;
            std::printf("%s threw: %s\n", name, error.what());
        }
    }
    std::printf("%d checks, %d failures\n", checks, failures);
    return checks != 0 && failures == 0 ? 0 : 1;
}
