#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <new>
#include <random>
#include <vector>

#include <weft/space/broadphase.hpp>

// A sanitizer brings its own operator new.
#if defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define SANITIZED
#endif
#elif defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define SANITIZED
#endif

#ifndef SANITIZED
namespace {
thread_local std::size_t allocations = 0;
}

[[gnu::noinline]] void* operator new(std::size_t size) {
    ++allocations;
    if (void* const memory = std::malloc(size + 1)) return memory;
    throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void* memory) noexcept {
    std::free(memory);
}
[[gnu::noinline]] void operator delete(void* memory, std::size_t) noexcept {
    std::free(memory);
}
#endif

namespace weft::space {
namespace {

using testing::ElementsAre;
using Pairs = std::vector<std::pair<Entity, Entity>>;

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();
constexpr float infinity = std::numeric_limits<float>::infinity();

Entity numbered(std::size_t number) {
    return Entity::from_bits(std::uint64_t{1} << 32U | number);
}

/// The distance between two shapes, or less than zero. On the quarter-unit grid of `Crowd` it has no rounding
/// that could change its sign.
double gap_between(const Body& a, const Body& b) {
    const auto gap = [](double at, double other, double halves) {
        return std::max(std::abs(at - other) - halves, 0.0);
    };
    const Vec2 halves = a.collider.half_size + b.collider.half_size;
    const double x = gap(a.position.x, b.position.x, halves.x);
    const double y = gap(a.position.y, b.position.y, halves.y);
    if (std::isnan(a.position.x + b.position.x)) return infinity;
    return std::sqrt(x * x + y * y) - a.collider.radius - b.collider.radius;
}

bool passes(const Body& body, Filter filter) {
    return (body.collider.layers & filter.layers) != 0 && body.entity != filter.except;
}

/// Bodies of every shape and of very different sizes: some far off, some on top of each other, some lost.
class Crowd : public testing::TestWithParam<std::size_t> {
protected:
    Crowd() {
        for (std::size_t i = 0; i < GetParam(); ++i) {
            Body body{numbered(i), place(), shape()};
            body.collider.layers = below(8);
            body.collider.mask = below(8);
            if (i % 50 == 7) body.position = {1e30F, -3e38F};
            if (i % 50 == 8) body.position.x += 1e6F;
            if (i % 50 == 9) body.position.x = not_a_number;
            if (i % 20 == 10) body.position = {1, 1};
            bodies.push_back(body);
        }
        broadphase = Broadphase(bodies);
    }

    unsigned below(unsigned limit) { return static_cast<unsigned>(random() % limit); }
    float quarters(unsigned limit) { return static_cast<float>(below(4 * limit)) / 4; }
    Vec2 place() { return {quarters(100) - 50, quarters(100) - 50}; }
    Filter filter() { return {1 + below(7), numbered(below(20))}; }

    Collider shape() {
        const unsigned most = below(40) == 0 ? 60 : 3;
        Collider collider{{quarters(most), quarters(most)}, quarters(most)};
        if (below(2) == 0)
            collider.half_size = {};
        else if (below(3) != 0)
            collider.radius = 0;
        return collider;
    }

    template <class Wanted>
    Pairs pairs_by_brute_force(Wanted wanted) {
        Pairs pairs;
        for (std::size_t i = 0; i < bodies.size(); ++i) {
            for (std::size_t j = i + 1; j < bodies.size(); ++j) {
                if (wanted(bodies[i].collider, bodies[j].collider) &&
                    gap_between(bodies[i], bodies[j]) <= 0) {
                    pairs.emplace_back(bodies[i].entity, bodies[j].entity);
                }
            }
        }
        return pairs;
    }

    std::vector<Entity> overlaps_by_brute_force(const Body& probe, Filter chosen) {
        std::vector<Entity> found;
        for (const Body& body : bodies) {
            if (passes(body, chosen) && gap_between(probe, body) <= 0) found.push_back(body.entity);
        }
        return found;
    }

    std::mt19937 random{static_cast<unsigned>(GetParam())};
    std::vector<Body> bodies;
    Broadphase broadphase;
};

INSTANTIATE_TEST_SUITE_P(OfSize, Crowd, testing::Values(0, 1, 8, 9, 65, 513, 900),
                         testing::PrintToStringParamName());

auto into(Pairs& pairs) {
    return [&pairs](const Body& a, const Body& b) { pairs.emplace_back(std::minmax(a.entity, b.entity)); };
}

auto into(std::vector<Entity>& entities) {
    return [&entities](const Body& body) { entities.push_back(body.entity); };
}

template <class T>
std::vector<T> sorted(std::vector<T> values) {
    std::sort(values.begin(), values.end());
    return values;
}

TEST_P(Crowd, PairsAgreeWithBruteForce) {
    Pairs wanted;
    broadphase.each_pair(into(wanted));
    EXPECT_EQ(sorted(wanted), pairs_by_brute_force([](const Collider& a, const Collider& b) {
                  return (a.mask & b.layers) != 0 || (b.mask & a.layers) != 0;
              }));

    Pairs on_layers;
    broadphase.each_pair_on(5, into(on_layers));
    EXPECT_EQ(sorted(on_layers), pairs_by_brute_force([](const Collider& a, const Collider& b) {
                  return (a.layers & 5U) != 0 && (b.layers & 5U) != 0;
              }));
}

TEST_P(Crowd, BoxAndRadiusSearchesAgreeWithBruteForce) {
    for (int round = 0; round < 100; ++round) {
        const Vec2 center = round % 10 == 0 ? Vec2{1e30F, -3e38F} : place();
        const Vec2 size{2 * quarters(12), 2 * quarters(12)};
        const Filter chosen = filter();
        std::vector<Entity> in_box;
        std::vector<Entity> in_radius;
        broadphase.each_in_box(center, size, chosen, into(in_box));
        broadphase.each_in_radius(center, size.x, chosen, into(in_radius));
        ASSERT_EQ(sorted(in_box), overlaps_by_brute_force({{}, center, Collider::box(size)}, chosen));
        ASSERT_EQ(sorted(in_radius), overlaps_by_brute_force({{}, center, Collider::circle(size.x)}, chosen));
    }
}

TEST_P(Crowd, NearestAgreesWithBruteForce) {
    for (int round = 0; round < 100; ++round) {
        const Body probe{{}, place() * 3, {}};
        const float range = round % 2 == 0 ? unlimited : quarters(60);
        const Filter chosen = filter();
        Entity closest;
        double least = range;
        for (const Body& body : bodies) {
            const double gap = std::max(gap_between(probe, body), 0.0);
            if (!passes(body, chosen) || gap > least || (gap == least && closest)) continue;
            least = gap;
            closest = body.entity;
        }
        const Hit hit = broadphase.nearest(probe.position, range, chosen).value_or(Hit{});
        ASSERT_EQ(hit.entity, closest);
        if (closest) {
            ASSERT_FLOAT_EQ(hit.distance, static_cast<float>(least));
        }
    }
}

// The reference knows no ray formula: it walks, each time as far as the closest body allows.
TEST_P(Crowd, RaysAgreeWithWalkingAlongThem) {
    for (int round = 0; round < 40; ++round) {
        const Vec2 origin = place() * 3 + Vec2{0.1F, 0.1F};
        const Vec2 heading = round % 4 == 0 ? Vec2{0, -origin.y} : place() - origin;
        const Filter chosen = filter();
        constexpr float range = 250;
        double walked = 0;
        // NOLINTNEXTLINE(bugprone-float-loop-counter): it counts nothing, and walks as far as is clear.
        for (double clear = 1; clear > 1e-4 && walked <= range; walked += clear) {
            const Body probe{{}, origin + normalized(heading) * static_cast<float>(walked), {}};
            clear = infinity;
            for (const Body& body : bodies) {
                if (passes(body, chosen)) clear = std::min(clear, std::max(gap_between(probe, body), 0.0));
            }
        }
        const std::optional<Hit> hit = broadphase.raycast(origin, heading, range, chosen);
        ASSERT_EQ(hit.has_value(), walked <= range);
        if (!hit) continue;
        ASSERT_NEAR(hit->distance, walked, 0.02);
        ASSERT_LT(gap_between({{}, hit->point, {}}, bodies[detail::slot_of(hit->entity)]), 1e-4);
    }
}

TEST_P(Crowd, RebuiltFromItsOwnBodiesItKeepsItsOrder) {
    EXPECT_EQ(Broadphase(broadphase.bodies()).bodies(), broadphase.bodies());
}

TEST(Broadphase, LeavesOutBodiesThatAreNotFinite) {
    const std::vector<Body> bodies{{numbered(0), {0, infinity}, Collider::circle(1)},
                                   {numbered(1), {}, Collider::circle(not_a_number)},
                                   {numbered(2), {}, Collider::box({1, infinity})},
                                   {numbered(3), {}, Collider::circle(-2)}};
    EXPECT_THAT(Broadphase(bodies).bodies(), ElementsAre(Body{numbered(3), {}, Collider::circle(2)}));
}

TEST(Broadphase, SearchesThatMakeNoSenseFindNothing) {
    const Broadphase broadphase(std::vector<Body>{{numbered(0), {}, Collider::circle(5)}});
    std::vector<Entity> found;
    broadphase.each_in_radius({not_a_number, 0}, 1, {}, into(found));
    broadphase.each_in_radius({}, not_a_number, {}, into(found));
    broadphase.each_in_radius({}, -1, {}, into(found));
    broadphase.each_in_box({}, {1, not_a_number}, {}, into(found));
    EXPECT_THAT(found, ElementsAre());
    EXPECT_FALSE(broadphase.nearest({not_a_number, 0}));
    EXPECT_FALSE(broadphase.nearest({}, not_a_number));
    EXPECT_FALSE(broadphase.raycast({}, {}));
    EXPECT_FALSE(broadphase.raycast({}, {not_a_number, 1}));

    broadphase.each_in_radius({1e20F, 0}, infinity, {}, into(found));
    EXPECT_THAT(found, ElementsAre(numbered(0)));
}

TEST(Broadphase, ACallbackThatReturnsFalseEndsTheSearch) {
    const Broadphase broadphase(std::vector<Body>(100, {{}, {}, Collider::circle(1)}));
    int bodies = 0;
    int pairs = 0;
    broadphase.each_in_radius({}, 1, {}, [&](const Body&) { return ++bodies < 20; });
    broadphase.each_pair([&](const Body&, const Body&) { return ++pairs < 200; });
    EXPECT_EQ(bodies, 20);
    EXPECT_EQ(pairs, 200);
}

#ifndef SANITIZED
TEST(Broadphase, SearchesNeverAllocate) {
    const std::size_t at_start = allocations;
    const Broadphase broadphase(std::vector<Body>(100, {{}, {}, Collider::circle(1)}));
    const std::size_t built = allocations;
    int found = 0;
    broadphase.each_pair([&](const Body&, const Body&) { ++found; });
    broadphase.each_in_box({}, {1, 1}, {}, [&](const Body&) { ++found; });
    broadphase.each_in_radius({}, 1, {}, [&](const Body&) { ++found; });
    if (broadphase.nearest({5, 5}) && broadphase.raycast({5, 0}, {-1, 0})) ++found;
    EXPECT_EQ(allocations, built);
    EXPECT_GT(built, at_start);
    EXPECT_EQ(found, 4950 + 100 + 100 + 1);
}
#endif

TEST(Broadphase, OneFarOffBodyDoesNotUnsortTheRest) {
    std::vector<Body> bodies{{numbered(0), {3e38F, 0}, {}}};
    for (unsigned i = 0; i < 1024; ++i) {
        const unsigned cell = i * 389 % 1024;
        const unsigned row = cell / 32;
        bodies.push_back({numbered(i + 1), {static_cast<float>(cell % 32), static_cast<float>(row)}, {}});
    }
    const std::vector<Body> order = Broadphase(bodies).bodies();
    for (std::size_t i = 1; i < 1024; ++i) ASSERT_EQ(distance(order[i - 1].position, order[i].position), 1);
}

TEST(Broadphase, AHitSaysWhereAndWhichWayTheEdgeFaces) {
    const Broadphase broadphase(std::vector<Body>{{numbered(0), {10, 0}, Collider::box({4, 4})},
                                                  {numbered(1), {0, 20}, Collider::circle(5)}});
    EXPECT_THAT(*broadphase.raycast({0, 1}, {3, 0}),
                testing::FieldsAre(numbered(0), 8, Vec2{8, 1}, Vec2{-1, 0}));
    EXPECT_THAT(*broadphase.raycast({3, 0}, {0, 1}),
                testing::FieldsAre(numbered(1), 16, Vec2{3, 16}, Vec2{0.6F, -0.8F}));
    EXPECT_THAT(*broadphase.nearest({0, 30}), testing::FieldsAre(numbered(1), 5, Vec2{0, 25}, Vec2{0, 1}));
    EXPECT_EQ(broadphase.raycast({10, 0}, {1, 1})->distance, 0);
}

TEST(PushOut, IsTheShortestWayApart) {
    const Body wall{numbered(0), {}, Collider::box({10, 10})};
    EXPECT_EQ(push_out({numbered(1), {6, 1}, Collider::circle(2)}, wall), (Vec2{1, 0}));
    EXPECT_EQ(push_out({numbered(1), {1, -4}, Collider::box({2, 2})}, wall), (Vec2{0, -2}));
    EXPECT_EQ(push_out({numbered(1), {-8, 9}, Collider::circle(10)}, wall), (Vec2{-3, 4}));
    EXPECT_EQ(push_out({numbered(1), {8, 0}, Collider::circle(2)}, wall), Vec2{});
    EXPECT_EQ(push_out({numbered(1), {5, not_a_number}, Collider::circle(2)}, wall), Vec2{});
}

TEST(PushOut, SendsBodiesAtOnePlaceOppositeWays) {
    const Body a{numbered(0), {}, Collider::circle(1)};
    const Body b{numbered(1), {}, Collider::circle(1)};
    EXPECT_EQ(length(push_out(a, b)), 2);
    EXPECT_EQ(push_out(a, b), -push_out(b, a));
}

TEST(Angles, AgreeWithTheStandardLibraryToAFloatsPrecision) {
    for (int i = -4000; i <= 4000; ++i) {
        const float radians = static_cast<float>(i) * (i % 2 == 0 ? 0.0017F : 613.7F);
        const Vec2 turn = direction(radians);
        ASSERT_NEAR(turn.x, std::cos(double{radians}), 6e-8) << radians;
        ASSERT_NEAR(turn.y, std::sin(double{radians}), 6e-8) << radians;
        ASSERT_NEAR(angle(turn), std::atan2(double{turn.y}, double{turn.x}), 2e-7) << radians;
    }
    EXPECT_EQ(direction(0), (Vec2{1, 0}));
    EXPECT_FLOAT_EQ(length(direction(3e38F)), 1);
    EXPECT_TRUE(std::isnan(direction(infinity).x));
    EXPECT_EQ(angle({}), 0);
}

TEST(Vectors, KeepTheirDirectionAtAnySize) {
    EXPECT_EQ(normalized({0, 1e-30F}), (Vec2{0, 1}));
    EXPECT_EQ(normalized({-1e30F, 0}), (Vec2{-1, 0}));
    EXPECT_EQ(normalized({}), Vec2{});
    EXPECT_EQ(limited({30, 40}, 5), (Vec2{3, 4}));
    EXPECT_EQ(limited({30, 40}, unlimited), (Vec2{30, 40}));
}

}  // namespace
}  // namespace weft::space
