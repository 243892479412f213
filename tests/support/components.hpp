#pragma once

// Components for tests that run on table and sparse storage alike.

#include <cstdint>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <weft/weft.hpp>

/// Declares a typed suite that runs once for each kind of storage, which is its `TypeParam`.
#define STORAGE_SUITE(Suite)                 \
    template <class Kind>                    \
    class Suite : public ::testing::Test {}; \
    TYPED_TEST_SUITE(Suite, ::support::StorageKinds, )

namespace support {

struct InTable {
    static constexpr bool sparse = false;
};
struct InSparseSet {
    static constexpr bool sparse = true;
};
using StorageKinds = testing::Types<InTable, InSparseSet>;

/// Always in a table.
struct Position {
    float x = 0;
    float y = 0;
};

template <class Kind>
struct Health {
    int points = 0;
};

template <class Kind>
struct Label {
    std::string text;
};

template <class Kind>
struct Frozen {};

/// How many `Counted` values exist, and how many were used at an address where they were not constructed.
struct Census {
    static inline int living = 0;
    static inline int misplaced = 0;
};

/// Points into itself, so it notices a move that bypasses its own operations, and a second destruction.
template <class Kind>
class Counted {
public:
    explicit Counted(int its_value) : value(its_value) { ++Census::living; }
    Counted(const Counted& other) : Counted(other.value) { other.check(); }
    Counted& operator=(const Counted&) = delete;
    ~Counted() {
        check();
        self_ = nullptr;
        --Census::living;
    }

    int value;

private:
    void check() const { Census::misplaced += self_ != this ? 1 : 0; }

    const Counted* volatile self_ = this;
};

template <class Kind>
struct alignas(256) Aligned {
    int value = 0;
};

template <class T>
bool is_aligned(const T& value) {
    // Through a volatile, or the compiler would take the answer for granted.
    const volatile auto address = reinterpret_cast<std::uintptr_t>(&value);
    return address % alignof(T) == 0;
}

using Entities = std::vector<weft::Entity>;

/// What a query of these terms visits, in order.
template <class... Terms>
Entities matches(weft::World& world) {
    Entities found;
    world.query<weft::Entity, Terms...>().each(
        [&](weft::Entity entity, auto&&...) { found.push_back(entity); });
    return found;
}

}  // namespace support

template <class Kind>
inline constexpr weft::Traits weft::traits<support::Health<Kind>>{.sparse = Kind::sparse};
template <class Kind>
inline constexpr weft::Traits weft::traits<support::Label<Kind>>{.sparse = Kind::sparse};
template <class Kind>
inline constexpr weft::Traits weft::traits<support::Frozen<Kind>>{.sparse = Kind::sparse};
template <class Kind>
inline constexpr weft::Traits weft::traits<support::Counted<Kind>>{.sparse = Kind::sparse};
template <class Kind>
inline constexpr weft::Traits weft::traits<support::Aligned<Kind>>{.sparse = Kind::sparse};
