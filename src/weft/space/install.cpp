// The systems of the physics stage, in the order in which they run: they move the entities, place the
// children, build the broadphase and compare its contacts with those of the step before. None of them keeps
// state of its own, for their `Local`s are only working memory.

#include <weft/space/install.hpp>

#include <algorithm>
#include <utility>

#include <weft/seams/detail/install.hpp>
#include <weft/space/detail/propagator.hpp>
#include <weft/space/private/tree_builder.hpp>

namespace weft::space {
namespace {

struct ContactBuffers {
    std::vector<Contact> found;
    std::vector<Contact> sorted;
    std::vector<detail::SortEntry> order;
    std::vector<detail::SortEntry> spare;
};

}  // namespace
}  // namespace weft::space

template <>
inline constexpr weft::Traits weft::traits<weft::space::ContactBuffers>{.transient = true};

namespace weft::space {
namespace {

/// Drag alone would leave a body at rest with a subnormal speed for ever, and many processors are slow on
/// those.
float unless_faded(float speed) {
    return std::abs(speed) < 1e-15F ? 0 : speed;
}

void integrate(Transform& transform, Motion& motion, Res<const Gravity> gravity, Res<const Time> time) {
    const Vec2 pull = motion.acceleration + gravity->acceleration * motion.gravity_scale;
    Vec2 velocity = (motion.velocity + pull * time->delta) / (1 + motion.drag * time->delta);
    if (motion.drag > 0) velocity = {unless_faded(velocity.x), unless_faded(velocity.y)};
    motion.velocity = limited(velocity, std::max(motion.max_speed, 0.0F));
    transform.position += motion.velocity * time->delta;
}

// Everything is worked out afresh, so a change of parent needs no mark on any transform.
void propagate(Query<const Transform, WorldTransform, IncludeDisabled> placed,
               Query<const Transform, IncludeDisabled> locals, Links<ChildOf> children, Commands& commands,
               Local<detail::Propagator> propagator) {
    propagator->clear();
    placed.each(
        [&](Entity entity, const Transform& local, WorldTransform&) { propagator->set(entity, local); });
    std::vector<Entity> new_children;
    propagator->run(children, [&](Entity entity) {
        const Transform* const local = locals.try_get<Transform>(entity);
        if (local != nullptr && children.target(entity)) new_children.push_back(entity);
        return local != nullptr ? *local : Transform{};
    });
    placed.each([&](Entity entity, const Transform&, WorldTransform& global) {
        global = {*propagator->try_get(entity)};
    });
    for (const Entity child : new_children) commands.set(child, WorldTransform{*propagator->try_get(child)});
}

using Colliders =
    Query<const Collider, const Transform, Optional<const WorldTransform>, Optional<const Ghost>>;

void index_colliders(Colliders colliders, Res<Broadphase> broadphase, Local<detail::TreeBuilder> builder) {
    builder->bodies.resize(colliders.count());
    Body* next = builder->bodies.data();
    colliders.each([&](Entity entity, const Collider& shape, const Transform& local,
                       const WorldTransform* global, const Ghost* ghost) {
        const Transform& at = global != nullptr ? *global : local;
        const float radius = shape.radius * std::max(std::abs(at.scale.x), std::abs(at.scale.y));
        const Layers mask = ghost != nullptr ? 0 : shape.mask;
        *next++ = {entity, at.position, {shape.half_size * at.scale, radius, shape.layers, mask}};
    });
    builder->build(*broadphase);
}

/// Contacts are in order of the slot of their entity, since slots are small numbers and sort quickly.
auto contact_rank(Entity entity) {
    return std::pair(detail::slot_of(entity), detail::generation_of(entity));
}

bool contact_before(const Contact& a, const Contact& b) {
    return a.entity != b.entity ? contact_rank(a.entity) < contact_rank(b.entity) : a.other < b.other;
}

void find_contacts(const Broadphase& broadphase, ContactBuffers& buffers) {
    buffers.found.clear();
    buffers.order.clear();
    const auto note = [&](const Body& body, const Body& other) {
        if ((body.collider.mask & other.collider.layers) == 0) return;
        buffers.order.push_back(
            {detail::slot_of(body.entity), static_cast<std::uint32_t>(buffers.found.size())});
        buffers.found.push_back({body.entity, other.entity});
    };
    broadphase.each_pair([&](const Body& a, const Body& b) {
        note(a, b);
        note(b, a);
    });

    detail::sort_by_key(buffers.order, buffers.spare);
    buffers.sorted.resize(buffers.found.size());
    auto next = buffers.sorted.begin();
    detail::each_run(buffers.order, [&](std::span<detail::SortEntry> of_one_entity) {
        const auto first = next;
        for (const detail::SortEntry entry : of_one_entity) *next++ = buffers.found[entry.index];
        std::sort(first, next, [](const Contact& a, const Contact& b) { return a.other < b.other; });
    });
}

void collide(Res<const Broadphase> broadphase, Res<Contacts> contacts, EventWriter<CollisionBegan> began,
             EventWriter<CollisionEnded> ended, Local<ContactBuffers> buffers) {
    find_contacts(*broadphase, *buffers);
    auto old = contacts->all.cbegin();
    const auto old_end = contacts->all.cend();
    for (const Contact& contact : buffers->sorted) {
        while (old != old_end && contact_before(*old, contact)) ended.send(CollisionEnded{*old++});
        if (old != old_end && *old == contact) {
            ++old;
        } else {
            began.send(CollisionBegan{contact});
        }
    }
    while (old != old_end) ended.send(CollisionEnded{*old++});
    contacts->all.swap(buffers->sorted);
}

/// It also runs after each load, since loading a scene that was written without these resources removes them.
void add_missing_resources(World& world) {
    if (world.try_resource<Gravity>() == nullptr) world.set_resource(Gravity{});
    if (world.try_resource<Contacts>() == nullptr) world.set_resource(Contacts{});
    if (world.try_resource<Broadphase>() == nullptr) world.set_resource(Broadphase{});
}

void connect_handlers(World& world) {
    world.connect<Restored>([](const Restored&, World& same) { add_missing_resources(same); }).detach();
}

void add_motion(Schedule& schedule) {
    schedule.add<integrate>(physics).name("space.move").parallel();
}

void add_detection(Schedule& schedule, const Stage& stage) {
    schedule.add<propagate>(stage).name("space.propagate");
    schedule.add<index_colliders>(stage).name("space.index").sync_before();
    schedule.add<collide>(stage).name("space.collide");
}

void add_systems(Schedule& schedule) {
    add_motion(schedule);
    add_detection(schedule, physics);
}

}  // namespace

Transform locate(const World& world, Entity entity) {
    // Rounding depends on the order of combining, so start from the root as the physics stage does.
    std::vector<Entity> below_root;
    while (const Entity parent = world.target<ChildOf>(entity)) {
        below_root.push_back(std::exchange(entity, parent));
    }
    auto placed = world.get_or<Transform>(entity);
    for (; !below_root.empty(); below_root.pop_back()) {
        placed = combine(placed, world.get_or<Transform>(below_root.back()));
    }
    return placed;
}

std::span<const Contact> Contacts::of(Entity entity) const {
    return std::ranges::equal_range(all, contact_rank(entity), {},
                                    [](const Contact& contact) { return contact_rank(contact.entity); });
}

void install(World& world, Schedule& schedule) {
    detail::install({"space.", add_missing_resources, connect_handlers, add_systems}, world, schedule);
}

void install(World& world, Schedule& schedule, const Stage& detection) {
    detail::install({"space.", add_missing_resources, connect_handlers, add_motion}, world, schedule);
    if (std::ranges::count(schedule.systems(), "space.index", &SystemInfo::name) == 0)
        add_detection(schedule, detection);
}

void install(Scene& scene) {
    install(scene.world, scene.schedule);
}

}  // namespace weft::space
