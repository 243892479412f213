// Box2D owns its bodies, and a component holds an index. Hooks keep both in step on every path.

#include <cstddef>
#include <iomanip>
#include <iostream>
#include <memory>
#include <vector>

#include <box2d/box2d.h>
#include <weft/weft.hpp>

using weft::Entity, weft::Res;

struct Position {
    float x, y;
};

struct Body {
    b2BodyType type = b2_dynamicBody;
    float width = 1;
    float height = 1;
    std::size_t index = 0;  // Into Physics::bodies. The hook fills it in.
};

// Box2D's world cannot be copied, so it is no part of a snapshot.
struct Physics {
    std::unique_ptr<b2World> engine = std::make_unique<b2World>(b2Vec2{0, -10});
    std::vector<b2Body*> bodies;
    std::vector<std::size_t> unused;
};
template <>
inline constexpr weft::Traits weft::traits<Physics>{.transient = true};

void create_body(Entity e, Body& body, Res<Physics> physics, const weft::World& world) {
    const Position position = world.get_or<Position>(e);
    b2BodyDef definition;
    definition.type = body.type;
    definition.position = {position.x, position.y};
    b2PolygonShape box;
    box.SetAsBox(body.width / 2, body.height / 2);

    if (physics->unused.empty()) {
        body.index = physics->bodies.size();
        physics->bodies.emplace_back();
    } else {
        body.index = physics->unused.back();
        physics->unused.pop_back();
    }
    physics->bodies[body.index] = physics->engine->CreateBody(&definition);
    physics->bodies[body.index]->CreateFixture(&box, 1);
}

void destroy_body(Entity, const Body& body, Res<Physics> physics) {
    physics->engine->DestroyBody(physics->bodies[body.index]);
    physics->unused.push_back(body.index);
}

void replace_body(Entity e, const Body& old, Body& now, Res<Physics> physics, const weft::World& world) {
    destroy_body(e, old, physics);
    create_body(e, now, physics, world);
}

void simulate(Res<Physics> physics, Res<const weft::Time> time) {
    physics->engine->Step(time->delta, 8, 3);
}

void read_back(Position& position, const Body& body, Res<const Physics> physics) {
    const b2Vec2 now = physics->bodies[body.index]->GetPosition();
    position = {now.x, now.y};
}

int main() {
    weft::World world;
    const Physics& physics = world.set_resource(Physics{});
    world.on_add<Body>(create_body).detach();
    world.on_set<Body>(replace_body).detach();
    world.on_remove<Body>(destroy_body).detach();

    weft::Schedule schedule;
    schedule.add<simulate>(weft::stage::fixed_update).main_thread();
    schedule.add<read_back>(weft::stage::fixed_update);

    world.spawn(Position{0, -0.5F}, Body{.type = b2_staticBody, .width = 20});
    const Entity lower = world.spawn(Position{0, 1}, Body{});
    const Entity upper = world.spawn(Position{0, 3}, Body{});

    const auto settle = [&](const char* title) {
        for (int step = 0; step < 180; ++step) schedule.step(world);
        std::cout << title << ": " << physics.engine->GetBodyCount() << " bodies, the top crate at "
                  << std::fixed << std::setprecision(1) << world.get<Position>(upper).y << '\n';
    };
    settle("stacked");
    world.despawn(lower);
    settle("one despawned");
    world.set(upper, Body{.height = 2});
    settle("made taller");

    world.clear();
    std::cout << "cleared: " << physics.engine->GetBodyCount() << " bodies\n";
}
