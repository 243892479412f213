// weft::space.

#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include <weft/space.hpp>
#ifdef WITH_SAVE
#include <weft/save.hpp>
#endif

#include "check.hpp"

namespace proof {
namespace {

namespace space = weft::space;
using space::Body;
using space::Collider;
using space::Transform;
using space::Vec2;

bool close(Vec2 a, Vec2 b) {
    return space::distance(a, b) < 1e-4F;
}

CASE(vectors_add_up) {
    constexpr Vec2 a{.x = 3, .y = 4};
    constexpr Vec2 b{1, 2};
    static_assert(a + b == Vec2{4, 6} && a - b == Vec2{2, 2} && -b == Vec2{-1, -2} && a * b == Vec2{3, 8});
    static_assert(b * 2 == Vec2{2, 4} && 2 * b == Vec2{2, 4} && a / 2 == Vec2{1.5F, 2});
    static_assert(space::dot(a, b) == 11 && space::cross(a, b) == 2 && space::lerp(a, b, 0.5F) == Vec2{2, 3});

    Vec2 sum = a;
    sum += a;
    sum -= b;
    sum *= 4;
    sum /= 2;
    CHECK(sum == Vec2{10, 12} && space::length(a) == 5);
    CHECK(close(space::normalized(a), {0.6F, 0.8F}) && close(space::limited(a, 2.5F), {1.5F, 2}));
    CHECK(close(space::direction(space::pi), {-1, 0}) && close(space::rotated(a, space::pi / 2), {-4, 3}));
    CHECK(std::abs(space::angle({0, 1}) - space::pi / 2) < 1e-5F);
}

CASE(bodies_move_and_carry_their_children) {
    World world;
    weft::Schedule schedule;
    world.set_resource(space::Gravity{.acceleration = {0, 4}});
    space::install(world, schedule);
    schedule.set_fixed_step(1);
    static_assert(space::Motion{}.max_speed == space::unlimited && space::unlimited > 1e38F);

    const space::Motion motion{
        .velocity = {2, 0}, .acceleration = {4, 0}, .drag = 1, .gravity_scale = 2, .max_speed = 100};
    const Entity parent = world.spawn(Transform{.position = {}, .rotation = 0, .scale = {2, 2}}, motion);
    const Transform offset{{1, 0}};
    const Entity child = world.spawn(offset);
    world.link<ChildOf>(child, parent);
    Vec2 between;
    schedule.add(space::physics, [&](const Transform& at, const space::Motion&) { between = at.position; })
        .after("space.move")
        .before("space.propagate")
        .before("space.index")
        .before("space.collide");
    schedule.step(world);

    const Transform expected{{5, 4}, 0, {2, 2}};
    CHECK(between == Vec2{3, 4} && space::combine(world.get<Transform>(parent), offset) == expected);
    CHECK(world.get<space::WorldTransform>(child) == expected && space::locate(world, child) == expected);
}

CASE(collisions_begin_and_end) {
    weft::App app;
    weft::Scene& scene = app.scene("game");
    space::install(scene);
    World& world = scene.world;
    std::vector<space::Contact> began;
    std::vector<space::Contact> ended;
    scene.schedule.add(
        weft::Stage::after(space::physics, "listen"),
        [&](weft::EventReader<space::CollisionBegan> begins, weft::EventReader<space::CollisionEnded> ends) {
            for (const space::Contact& contact : begins) began.push_back(contact);
            for (const space::Contact& contact : ends) ended.push_back(contact);
        });
    const Entity bolt = world.spawn(Transform{}, Collider::circle(1, 1, 2), space::Motion{});
    const Entity wall = world.spawn(Transform{{1, 0}}, Collider::box({2, 2}, 2, 0), space::WorldTransform{});
    scene.schedule.step(world);
    const space::Contact contact{.entity = bolt, .other = wall};
    const space::Contacts& contacts = world.resource<space::Contacts>();
    CHECK(began.size() == 1 && began[0] == contact && lists(contacts.all, {contact}));
    CHECK(lists(contacts.of(bolt), {contact}) && world.resource<space::Broadphase>().size() == 2);

#ifdef WITH_SAVE
    weft::Schema schema;
    space::describe(schema);
    const std::string saved = weft::to_json(world, schema);
    for (const char* name :
         {"transform", "world_transform", "motion", "collider", "gravity", "broadphase", "contacts"}) {
        CHECK(saved.find('"' + std::string{name} + '"') != std::string::npos);
    }
#endif

    world.despawn(wall);
    scene.schedule.step(world);
    CHECK(lists(ended, {contact}) && contacts.all.empty());
}

CASE(a_broadphase_finds_bodies) {
    constexpr space::Layers solid = 2;
    constexpr Collider round{.half_size = {}, .radius = 1, .layers = 1, .mask = space::all_layers};
    static_assert(Collider::circle(1) == round && Collider::box({4, 2}).half_size == Vec2{2, 1});
    const Body a{.entity = Entity::from_bits(1), .position = {0, 0}, .collider = round};
    const Body b{Entity::from_bits(2), {1.5F, 0}, round};
    const Body c{Entity::from_bits(3), {10, 0}, Collider::box({2, 2}, solid)};
    CHECK(close(space::push_out(a, b), {-0.5F, 0}));

    const std::vector<Body> bodies{a, b, c};
    const space::Broadphase all{bodies};
    CHECK(space::Broadphase{}.size() == 0 && all.size() == 3 && all.bodies().size() == 3);

    int pairs = 0;
    all.each_pair([&](const Body&, const Body&) { ++pairs; });
    all.each_pair_on(solid, [&](const Body&, const Body&) { pairs += 10; });
    CHECK(pairs == 1);

    std::vector<Body> found;
    const space::Filter filter{.layers = space::all_layers, .except = a.entity};
    all.each_in_radius({0, 0}, 1, filter, [&](const Body& body) { found.push_back(body); });
    all.each_in_box({0, 0}, {40, 40}, {solid},
                    [&](const Body& body) { return found.push_back(body), false; });
    CHECK(found.size() == 2 && found[0] == b && found[1] == c);

    const space::Hit hit = all.raycast({5, 0}, {3, 0}).value();
    CHECK(hit.entity == c.entity && hit.distance == 4 && close(hit.point, {9, 0}) &&
          close(hit.normal, {-1, 0}));
    CHECK(all.nearest({5, 0})->entity == b.entity && !all.nearest({5, 0}, 3, {solid}));
    CHECK(!all.raycast({5, 0}, {1, 0}, 3, {}));
}

}  // namespace
}  // namespace proof
