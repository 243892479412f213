// Angles, transforms and shapes. The trigonometry uses only operations that IEEE 754 rounds in one way, so it
// gives the same bits on every platform.

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

#include <weft/space/collider.hpp>
#include <weft/space/detail/combiner.hpp>

namespace weft::space {
namespace {

constexpr double quarter_turn = std::numbers::pi / 2;

template <std::size_t Terms>
double polynomial(const std::array<double, Terms>& highest_first, double x) {
    double sum = 0;
    for (const double coefficient : highest_first) sum = sum * x + coefficient;
    return sum;
}

// Taylor series in x squared. Within their ranges, each is closer than a float can tell.
constexpr std::array sine_terms{-1 / 39916800.0, 1 / 362880.0, -1 / 5040.0, 1 / 120.0, -1 / 6.0, 1.0};
constexpr std::array cosine_terms{-1 / 3628800.0, 1 / 40320.0, -1 / 720.0, 1 / 24.0, -1 / 2.0, 1.0};
constexpr std::array arctangent_terms{1 / 17.0, -1 / 15.0, 1 / 13.0, -1 / 11.0, 1 / 9.0,
                                      -1 / 7.0, 1 / 5.0,   -1 / 3.0, 1.0};

/// For a slope from 0 to 1.
double arctangent(double slope) {
    const bool steep = slope > std::numbers::sqrt2 - 1;
    const double x = steep ? (slope - 1) / (slope + 1) : slope;
    return (steep ? quarter_turn / 2 : 0) + x * polynomial(arctangent_terms, x * x);
}

}  // namespace

Vec2 direction(float radians) {
    double x = radians;
    if (!(std::abs(x) < 1e6)) x = std::fmod(x, 4 * quarter_turn);  // fmod is exact.
    if (std::isnan(x)) return Vec2{1, 1} * std::numeric_limits<float>::quiet_NaN();

    const int quarters = static_cast<int>(x * (1 / quarter_turn) + (x < 0 ? -0.5 : 0.5));
    x -= quarters * quarter_turn;
    const auto sine = static_cast<float>(x * polynomial(sine_terms, x * x));
    const auto cosine = static_cast<float>(polynomial(cosine_terms, x * x));
    const Vec2 within_half = (quarters & 1) != 0 ? Vec2{-sine, cosine} : Vec2{cosine, sine};
    return (quarters & 2) != 0 ? -within_half : within_half;
}

float angle(Vec2 v) {
    if (v == Vec2{}) return 0;
    const double x = std::abs(v.x);
    const double y = std::abs(v.y);
    double radians = y > x ? quarter_turn - arctangent(x / y) : arctangent(y / x);
    if (v.x < 0) radians = 2 * quarter_turn - radians;
    return static_cast<float>(v.y < 0 ? -radians : radians);
}

Vec2 rotated(Vec2 v, float radians) {
    return detail::turned(v, direction(radians));
}

Transform combine(const Transform& parent, const Transform& child) {
    return detail::Combiner{}(parent, child);
}

Vec2 push_out(const Body& body, const Body& other) {
    const Vec2 apart = body.position - other.position;
    const auto side = [&](float offset) {
        return offset > 0 || (offset == 0 && body.entity > other.entity) ? 1.0F : -1.0F;
    };
    const Vec2 away{side(apart.x), side(apart.y)};
    const Vec2 gap = apart * away - (body.collider.half_size + other.collider.half_size);
    const float radius = body.collider.radius + other.collider.radius;

    if (gap.x > 0 && gap.y > 0) {  // Corner to corner.
        const float between = length(gap);
        return between < radius ? gap * away * ((radius - between) / between) : Vec2{};
    }
    const float depth = radius - std::max(gap.x, gap.y);
    if (!(depth > 0) || std::isnan(gap.y)) return {};
    return gap.x >= gap.y ? Vec2{away.x * depth, 0} : Vec2{0, away.y * depth};
}

}  // namespace weft::space
