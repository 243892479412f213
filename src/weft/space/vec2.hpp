#pragma once

// Vectors and angles in the plane. Nothing here calls the standard library's trigonometry, whose results
// differ between platforms.

#include <cmath>

#include <weft/reflect/fields.hpp>

namespace weft::space {

/// Half a turn, in radians.
inline constexpr float pi = 3.14159265358979323846F;

/// A point or a vector in the plane.
struct Vec2 {
    /// On screen, to the right.
    float x = 0;
    /// On screen, down.
    float y = 0;

    /// The sum.
    friend constexpr Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
    /// The difference.
    friend constexpr Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
    /// The opposite.
    friend constexpr Vec2 operator-(Vec2 v) { return {-v.x, -v.y}; }
    /// The product on each axis.
    friend constexpr Vec2 operator*(Vec2 a, Vec2 b) { return {a.x * b.x, a.y * b.y}; }
    /// The vector scaled.
    friend constexpr Vec2 operator*(Vec2 v, float factor) { return {v.x * factor, v.y * factor}; }
    /// The vector scaled.
    friend constexpr Vec2 operator*(float factor, Vec2 v) { return v * factor; }
    /// The vector divided.
    friend constexpr Vec2 operator/(Vec2 v, float divisor) { return {v.x / divisor, v.y / divisor}; }
    /// Adds in place.
    constexpr Vec2& operator+=(Vec2 other) { return *this = *this + other; }
    /// Subtracts in place.
    constexpr Vec2& operator-=(Vec2 other) { return *this = *this - other; }
    /// Scales in place.
    constexpr Vec2& operator*=(float factor) { return *this = *this * factor; }
    /// Divides in place.
    constexpr Vec2& operator/=(float divisor) { return *this = *this / divisor; }
    /// Compares exactly.
    friend constexpr bool operator==(Vec2, Vec2) = default;
};
WEFT_FIELDS(Vec2, x, y);

/// The dot product.
[[nodiscard]] constexpr float dot(Vec2 a, Vec2 b) {
    return a.x * b.x + a.y * b.y;
}

/// Positive if `b` points to the side of `a` that a positive rotation turns towards.
[[nodiscard]] constexpr float cross(Vec2 a, Vec2 b) {
    return a.x * b.y - a.y * b.x;
}

/// The length. It is worked out in double, so it neither overflows nor underflows on the way.
[[nodiscard]] inline float length(Vec2 v) {
    return static_cast<float>(std::sqrt(double{v.x} * v.x + double{v.y} * v.y));
}

/// The distance between two points.
[[nodiscard]] inline float distance(Vec2 a, Vec2 b) {
    return length(b - a);
}

/// The vector of length 1 that points the same way. Zero stays zero.
[[nodiscard]] inline Vec2 normalized(Vec2 v) {
    const float size = length(v);
    return size > 0 ? v / size : Vec2{};
}

/// The vector, shortened if it is longer than `limit`.
[[nodiscard]] inline Vec2 limited(Vec2 v, float limit) {
    return dot(v, v) > limit * limit ? normalized(v) * limit : v;
}

/// The point `fraction` of the way from `a` to `b`.
[[nodiscard]] constexpr Vec2 lerp(Vec2 a, Vec2 b, float fraction) {
    return a + (b - a) * fraction;
}

/// The cosine and the sine of an angle. Unlike the standard library's, they are the same on every platform.
[[nodiscard]] Vec2 direction(float radians);

/// The angle from the x axis to `v`, from -pi to pi, and the same on every platform. Zero gives zero.
[[nodiscard]] float angle(Vec2 v);

/// The vector turned from the x axis towards the y axis: clockwise on screen.
[[nodiscard]] Vec2 rotated(Vec2 v, float radians);

}  // namespace weft::space

namespace weft::detail {

/// Turns `v` by the angle whose `direction` is `turn`.
constexpr space::Vec2 turned(space::Vec2 v, space::Vec2 turn) {
    return {v.x * turn.x - v.y * turn.y, v.x * turn.y + v.y * turn.x};
}

}  // namespace weft::detail
