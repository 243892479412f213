#pragma once

// A test framework of its own, so that nothing but a change to Weft can break this folder.

#include <initializer_list>
#include <vector>

#include <weft/weft.hpp>

namespace proof {

using weft::ChildOf;
using weft::Commands;
using weft::Entity;
using weft::Query;
using weft::Res;
using weft::World;

using Entities = std::vector<Entity>;

/// Has `main` run the function.
bool enlist(const char* name, void (*function)());

/// Counts a check, and reports it unless it holds.
void check(bool holds, const char* text, const char* file, int line);

template <class T, class Range>
bool lists(const Range& range, std::initializer_list<T> expected) {
    return std::vector<T>(range.begin(), range.end()) == std::vector<T>(expected);
}

template <class Action>
bool is_misuse(Action action) {
    try {
        action();
    } catch (const weft::Error& error) {
        return !error.message.empty();
    }
    return false;
}

struct Position {
    float x = 0;
    float y = 0;
};
WEFT_FIELDS(Position, x, y);

struct Health {
    int points = 100;
};
WEFT_FIELDS(Health, points);

struct Score {
    int value = 0;
};
WEFT_FIELDS(Score, value);

struct Hit {
    int damage = 0;
};
WEFT_FIELDS(Hit, damage);

struct Player {};
struct Frozen {};
struct Follows {};

}  // namespace proof

template <>
inline constexpr weft::Traits weft::traits<proof::Health>{.tracked = true};
template <>
inline constexpr weft::Traits weft::traits<proof::Frozen>{.sparse = true};

#define CASE(name)                                                                \
    void name();                                                                  \
    [[maybe_unused]] const bool name##_enlisted = ::proof::enlist(#name, (name)); \
    void name()

#define CHECK(...) ::proof::check(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)

#ifdef MISUSE_ABORTS
#define CHECK_MISUSE(...) static_cast<void>([&] { static_cast<void>(__VA_ARGS__); })
#else
#define CHECK_MISUSE(...) CHECK(::proof::is_misuse([&] { static_cast<void>(__VA_ARGS__); }))
#endif
