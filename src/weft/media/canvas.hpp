#pragma once

// What a scene shows in one frame: where each entity appears between two fixed steps, and the list of sprites
// to draw. Both are transient and know nothing of SDL, so a scene runs the same with no window. Their
// functions are in install.cpp.

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <weft/media/sprite.hpp>
#include <weft/space/detail/propagator.hpp>
#include <weft/weft.hpp>

namespace weft::detail {

struct CanvasAccess;

}  // namespace weft::detail

namespace weft::media {

/// A transient resource: where each entity is shown in this frame. That is its place in the world, taken
/// back along what the last fixed step did to it, as far as `Time::fraction` says.
class Poses {
public:
    /// Where the entity is shown, or nothing if it had no place when this presentation began.
    [[nodiscard]] std::optional<space::Transform> try_get(Entity entity) const;

    /// Shows the entity where it now is, with no way there. Call it in the fixed step that teleports it.
    void snap(Entity entity);

private:
    friend struct detail::CanvasAccess;

    /// While a fixed step runs, it holds the entity's pose at the start of the step. Once `ended` is set, it
    /// holds what the step added to that pose.
    struct Movement {
        Entity entity;
        /// What the position and the rotation are relative to.
        Entity parent;
        space::Vec2 position;
        float rotation = 0;
        bool ended = false;
    };

    std::vector<Movement> movements_;  // By slot.
    bool in_step_ = false;
    detail::Propagator shown_;
    /// Where parents and children were in the world when the step began.
    detail::Propagator started_;
    std::uint32_t frame_ = 0;
};

/// A transient resource: what a scene shows in this frame. It is emptied before `render`, and gets the
/// scene's own sprites after it.
///
/// Sprites are drawn by layer, then by the name of their image, then in the order in which they came here.
class Canvas {
public:
    /// Adds a sprite that is no entity, such as a health bar. `at` is in the world.
    void draw(const Sprite& sprite, const space::Transform& at) { sprites_.push_back({sprite, at}); }

    /// Adds the sprites of another world, such as particles or the game behind a menu. Their order does not
    /// change when they gain or lose components. One that has `Poses` is shown as it was last presented.
    void draw(World& world);

private:
    friend struct detail::CanvasAccess;

    std::vector<detail::PlacedSprite> sprites_;
    std::vector<std::pair<Entity, const Sprite*>> by_slot_;
    Poses spare_poses_;
};

}  // namespace weft::media

template <>
inline constexpr weft::Traits weft::traits<weft::media::Poses>{.transient = true};
template <>
inline constexpr weft::Traits weft::traits<weft::media::Canvas>{.transient = true};

namespace weft::detail {

/// What the module itself does with poses and canvases.
struct CanvasAccess {
    using Placed = Query<const space::Transform, IncludeDisabled>;
    using Everyone = Query<Entity, IncludeDisabled>;

    static void begin_step(Res<media::Poses> poses, Placed placed, Links<ChildOf> family);
    static void end_step(Res<media::Poses> poses, Placed placed, Links<ChildOf> family, Everyone everyone);
    static void forget_steps(media::Poses& poses) { poses.movements_.clear(); }
    static void pose(media::Poses& poses, World& world, float fraction);
    static std::uint32_t frames(const media::Poses& poses) { return poses.frame_; }
    static std::vector<PlacedSprite>& sprites(media::Canvas& canvas) { return canvas.sprites_; }

private:
    using Movement = media::Poses::Movement;

    /// An entity whose parent changed during a step, and where it was in the world when that began.
    struct Reparented {
        Entity entity;
        space::Transform start;
    };

    static void rebase_movements(media::Poses& poses, std::span<const Reparented> reparented, Placed placed,
                                 Links<ChildOf> family, Everyone everyone);
};

}  // namespace weft::detail
