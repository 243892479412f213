// What the module does inside a scene: it hands each stage its input, records what each fixed step moved, and
// fills the canvas. None of it touches SDL or changes state.

#include <weft/media/install.hpp>

#include <algorithm>
#include <cmath>

#include <weft/media/camera.hpp>
#include <weft/media/canvas.hpp>
#include <weft/media/input.hpp>
#include <weft/seams/detail/install.hpp>

namespace weft::detail {
namespace {

template <class T>
T& at_slot_of(std::vector<T>& by_slot, Entity entity) {
    if (slot_of(entity) >= by_slot.size()) by_slot.resize(std::size_t{slot_of(entity)} + 1);
    return by_slot[slot_of(entity)];
}

/// The entity's entry, or null if its slot has none or holds another entity's.
template <class Entries>
auto* entry_of(Entries& by_slot, Entity entity) {
    const std::size_t slot = slot_of(entity);
    return slot < by_slot.size() && by_slot[slot].entity == entity ? &by_slot[slot] : nullptr;
}

/// The same turn, the short way round.
float shortest_turn(float radians) {
    return std::abs(radians) <= space::pi ? radians : std::remainder(radians, 2 * space::pi);
}

space::Transform transform_or_default(const CanvasAccess::Placed& placed, Entity entity) {
    const auto* const own = placed.try_get<space::Transform>(entity);
    return own != nullptr ? *own : space::Transform{};
}

/// The reverse of `combine`, for the position and the rotation.
space::Transform relative_to(const space::Transform& parent, const space::Transform& in_world) {
    const space::Vec2 offset = space::rotated(in_world.position - parent.position, -parent.rotation);
    const float turn = in_world.rotation - parent.rotation;
    const bool mirrored = (parent.scale.x < 0) != (parent.scale.y < 0);
    return {{offset.x / parent.scale.x, offset.y / parent.scale.y}, mirrored ? -turn : turn};
}

}  // namespace

void CanvasAccess::begin_step(Res<media::Poses> poses, Placed placed, Links<ChildOf> family) {
    poses->in_step_ = true;
    placed.each([&movements = poses->movements_, family](Entity entity, const space::Transform& at) {
        at_slot_of(movements, entity) = {entity, family.target(entity), at.position, at.rotation, false};
    });
    poses->started_.clear();
    poses->started_.run(family, [&](Entity entity) { return transform_or_default(placed, entity); });
}

// It runs in whichever of `update` and `render` comes next, and so after every fixed stage of the user's.
void CanvasAccess::end_step(Res<media::Poses> poses, Placed placed, Links<ChildOf> family,
                            Everyone everyone) {
    if (!std::exchange(poses->in_step_, false)) return;
    std::vector<Reparented> reparented;
    placed.each([&](Entity entity, const space::Transform& at) {
        Movement* const movement = entry_of(poses->movements_, entity);
        if (movement == nullptr) return;
        if (movement->ended) {  // It had no transform when this step began.
            *movement = {};
            return;
        }
        const Entity parent = family.target(entity);
        if (parent != movement->parent) {
            const space::Transform* const start = poses->started_.try_get(entity);
            reparented.push_back({entity, start != nullptr
                                              ? *start
                                              : space::Transform{movement->position, movement->rotation}});
        }
        *movement = {entity, parent, at.position - movement->position,
                     shortest_turn(at.rotation - movement->rotation), true};
    });
    if (!reparented.empty()) rebase_movements(*poses, reparented, placed, family, everyone);
}

// The movement of a reparented entity is so far a difference between two frames of reference. If the entity
// kept its `Transform`, it has jumped with no way there, and that difference is its own movement. If it kept
// its place in the world, the movement must start from that place, as the new parent sees it. The shorter of
// the two tells which has happened.
void CanvasAccess::rebase_movements(media::Poses& poses, std::span<const Reparented> reparented,
                                    Placed placed, Links<ChildOf> family, Everyone everyone) {
    // From here on `started_` holds where each entity is shown at a fraction of zero. Parents are worked out
    // first, and until its turn only a reparented entity has a value: its old place.
    auto& started = poses.started_;
    started.clear();
    for (const auto& [entity, start] : reparented) started.set(entity, start);

    const auto place = [&](const space::Transform& parent, Entity entity) {
        space::Transform at = transform_or_default(placed, entity);
        if (Movement* const movement = entry_of(poses.movements_, entity);
            movement != nullptr && movement->ended) {
            if (const space::Transform* const old_place = started.try_get(entity)) {
                const space::Transform start = relative_to(parent, *old_place);
                const space::Vec2 way = at.position - start.position;
                const float turn = shortest_turn(at.rotation - start.rotation);
                if (length(way) < length(movement->position)) movement->position = way;
                if (std::abs(turn) < std::abs(movement->rotation)) movement->rotation = turn;
            }
            at.position -= movement->position;
            at.rotation -= movement->rotation;
        }
        started.set(entity, combine(parent, at));
    };
    for (const Reparented& moved : reparented) {
        if (!family.target(moved.entity)) place({}, moved.entity);
    }
    family.top_down(everyone, everyone, [&](Entity parent, Entity child) {
        if (started.try_get(parent) == nullptr) place({}, parent);
        place(space::Transform{*started.try_get(parent)}, child);
    });
}

void CanvasAccess::pose(media::Poses& poses, World& world, float fraction) {
    const float back = 1 - fraction;
    const Links<ChildOf> family = world.links<ChildOf>();
    ++poses.frame_;
    poses.shown_.clear();
    world.query<const space::Transform, IncludeDisabled>().each([&](Entity entity, space::Transform at) {
        // A movement means nothing under a parent that came after the step.
        const Movement* const movement = entry_of(poses.movements_, entity);
        if (movement != nullptr && movement->ended && movement->parent == family.target(entity)) {
            at.position -= movement->position * back;
            at.rotation -= movement->rotation * back;
        }
        poses.shown_.set(entity, at);
    });
    poses.shown_.run(family, [](Entity) { return space::Transform{}; });
}

}  // namespace weft::detail

namespace weft::media {
namespace {

using detail::CanvasAccess;

constexpr Stage before_input = Stage::before(stage::input, "media.before_input");
constexpr Stage before_step = Stage::before(stage::fixed_update, "media.before_step");
constexpr Stage before_update = Stage::before(stage::update, "media.before_update");
constexpr Stage before_render = Stage::before(stage::render, "media.before_render");
constexpr Stage after_render = Stage::after(stage::render, "media.after_render");

void show_frame_input(Res<Input> input, Res<InputQueue> queue) {
    *input = queue->frame();
    detail::InputAccess::paused_seconds(*queue) = 0;
}

// A scene that is presented without being simulated for half a second is paused, and drops its waiting
// presses. Shorter gaps are normal between the steps of a host that steps by hand.
void show_render_input(Res<Input> input, Res<InputQueue> queue, Res<const Time> time) {
    constexpr float longest_gap = 0.5F;
    *input = queue->frame();
    // The frame ends here. Another that runs with no new input must not see these presses again.
    Input seen = *input;
    seen.settle();
    queue->push(seen);

    float& paused = detail::InputAccess::paused_seconds(*queue);
    if (paused > longest_gap) queue->discard();
    paused += std::min(time->delta, longest_gap / 8);  // A few slow frames are no pause.
}

void show_step_input(World& world) {
    Input input = world.resource<InputQueue>().take_step();
    if (auto* const tape = world.try_resource<InputTape>()) {
        input = detail::run_tape(*tape, world.resource<const Time>().tick, input);
    }
    world.resource<Input>() = input;
}

void begin_canvas(World& world) {
    auto& poses = world.resource<Poses>();
    CanvasAccess::pose(poses, world, world.resource<const Time>().fraction);
    CanvasAccess::sprites(world.resource<Canvas>()).clear();
    auto& camera = world.resource<Camera>();
    if (const auto followed = poses.try_get(camera.follow)) camera.position = followed->position;
}

void draw_own_sprites(World& world) {
    world.resource<Canvas>().draw(world);
}

template <class... Resources>
void add_missing(World& world) {
    const auto add = [&]<class T>(std::type_identity<T>) {
        if (world.try_resource<T>() == nullptr) world.set_resource(T{});
    };
    (add(std::type_identity<Resources>{}), ...);
}

void connect_handlers(World& world) {
    // The last step's movements belong to a timeline that is gone.
    world.connect<Restored>([](const Restored&, Res<Poses> poses) { CanvasAccess::forget_steps(*poses); })
        .detach();
}

void add_systems(Schedule& schedule) {
    schedule.add<show_frame_input>(before_input).name("media.frame_input");
    schedule.add<show_step_input>(before_step).name("media.step_input");
    schedule.add<CanvasAccess::begin_step>(before_step).name("media.begin_step");
    schedule.add<CanvasAccess::end_step>(before_update).name("media.end_step");
    schedule.add<show_frame_input>(before_update).name("media.update_input");
    schedule.add<show_render_input>(before_render).name("media.render_input");
    schedule.add<CanvasAccess::end_step>(before_render).name("media.end_lone_step");
    schedule.add<begin_canvas>(before_render).name("media.pose");
    schedule.add<draw_own_sprites>(after_render).name("media.sprites");
}

}  // namespace

std::optional<space::Transform> Poses::try_get(Entity entity) const {
    const space::Transform* const shown = shown_.try_get(entity);
    return shown != nullptr ? std::optional(*shown) : std::nullopt;
}

void Poses::snap(Entity entity) {
    if (Movement* const movement = detail::entry_of(movements_, entity)) *movement = {};
}

void Canvas::draw(World& world) {
    const Poses* poses = world.try_resource<Poses>();
    if (poses == nullptr || CanvasAccess::frames(*poses) == 0) {
        CanvasAccess::pose(spare_poses_, world, 1);
        poses = &spare_poses_;
    }
    // Rows move when components come and go, and overlapping sprites would flicker. Slots stay.
    by_slot_.clear();
    world.query<const Sprite, With<space::Transform>>().each([&](Entity entity, const Sprite& sprite) {
        detail::at_slot_of(by_slot_, entity) = {entity, &sprite};
    });
    for (const auto& [entity, sprite] : by_slot_) {
        if (sprite == nullptr) continue;
        if (const auto at = poses->try_get(entity)) draw(*sprite, *at);
    }
}

void install(Scene& scene) {
    detail::install(
        {"media.", add_missing<Input, InputQueue, Camera, Poses, Canvas>, connect_handlers, add_systems},
        scene.world, scene.schedule);
}

}  // namespace weft::media
