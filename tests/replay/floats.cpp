#include "floats.hpp"

#include <cmath>
#include <span>

namespace replay {
namespace {

struct Heading {
    float x = 1;
    float y = 0;
};
struct Turn {
    float cosine = 1;
    float sine = 0;
};
struct Pull {
    float strength = 1;
};
struct Wind {
    Turn turn;
};
struct Calm {};
template <int Number>
struct Flock {};

WEFT_FIELDS(Heading, x, y);
WEFT_FIELDS(Turn, cosine, sine);
WEFT_FIELDS(Pull, strength);
WEFT_FIELDS(Wind, turn);

}  // namespace
}  // namespace replay

template <>
inline constexpr weft::Traits weft::traits<replay::Pull>{.tracked = true};
template <>
inline constexpr weft::Traits weft::traits<replay::Wind>{.sparse = true};
template <>
inline constexpr weft::Traits weft::traits<replay::Calm>{.sparse = true};

namespace replay {
namespace {

using namespace weft;

// g++ fuses other products in the vector body of this loop than in its tail.
void rotate(Heading& heading, const Turn& turn) {
    heading = {heading.x * turn.cosine - heading.y * turn.sine,
               heading.x * turn.sine + heading.y * turn.cosine};
}

// With fast maths, both compilers approximate a division or a root in vectors, and not always outside them.
void weigh(Pull& pull, const Heading& heading, Without<Flock<0>>) {
    pull.strength = (pull.strength + heading.x * heading.y) / (std::sqrt(heading.x * heading.x + 1) + 0.3F);
}

void rotate_unless_calm(Heading& heading, const Turn& turn, Without<Calm>) {
    rotate(heading, turn);
}

void rotate_if_pulled(Heading& heading, const Turn& turn, Changed<Pull>) {
    rotate(heading, turn);
}

void blow(Heading& heading, const Wind& wind) {
    rotate(heading, wind.turn);
}

void blow_if_calm(Heading& heading, const Wind& wind, With<Calm>) {
    rotate(heading, wind.turn);
}

void rotate_in_loops(Query<Heading, const Turn> all, Query<Heading, const Turn, Without<Calm>> some) {
    const auto each = [](Heading& heading, const Turn& turn) { rotate(heading, turn); };
    all.par_each(each);
    some.par_each(each);
    some.chunks([](std::span<Heading> headings, std::span<const Turn> turns) {
        for (std::size_t i = 0; i < headings.size(); ++i) rotate(headings[i], turns[i]);
    });
}

void follow(Links<ChildOf> family, Query<const Turn> leaders, Query<Heading> followers) {
    family.top_down(leaders, followers, [](const Turn& turn, Heading& heading) { rotate(heading, turn); });
}

// What it does depends on how many commands earlier rows have queued.
void settle(Entity entity, const Heading& heading, Commands& commands) {
    if (commands.size() >= 2) return;
    if (heading.x > 0.9F) commands.set(entity, Calm{});
    if (heading.x < -0.9F) commands.remove<Calm>(entity);
}

void hatch(World& world, Random random) {
    Entity leader;
    for (int left = random.between(300, 1200); left > 0; --left) {
        const float sine = random.between(-0.3F, 0.3F);
        const Turn turn{std::sqrt(1 - sine * sine), sine};
        const Entity entity = world.spawn(Heading{random.uniform(), random.uniform()}, turn, Pull{});
        if (random.chance(0.2)) world.set(entity, Flock<0>{});
        if (random.chance(0.03)) world.set(entity, Flock<1>{});
        if (random.chance(0.2)) world.set(entity, Wind{turn});
        if (random.chance(0.02)) world.set(entity, Calm{});
        if (!leader || random.chance(0.02)) {
            leader = entity;
        } else {
            world.link<ChildOf>(entity, leader);
        }
    }
}

}  // namespace

void add_floats(Schedule& schedule, std::uint64_t seed) {
    schedule.add(stage::fixed_update, [seed](World& world) {
        if (world.query<Heading>().count() < 200) hatch(world, Random{seed});
    });
    schedule.add<rotate>(stage::fixed_update).parallel();
    schedule.add<weigh>(stage::fixed_update).parallel();
    schedule.add<rotate_unless_calm>(stage::fixed_update).parallel();
    schedule.add<rotate_if_pulled>(stage::fixed_update).parallel();
    schedule.add<blow>(stage::fixed_update).parallel();
    schedule.add<blow_if_calm>(stage::fixed_update).parallel();
    schedule.add<rotate_in_loops>(stage::fixed_update);
    schedule.add<follow>(stage::fixed_update);
    schedule.add<settle>(stage::fixed_update).parallel();
}

void list_floats(Schema& schema) {
    schema.component<Heading>("heading");
    schema.component<Turn>("turn");
    schema.component<Pull>("pull");
    schema.component<Wind>("wind");
    schema.component<Calm>("calm");
    schema.component<Flock<0>>("flock");
    schema.component<Flock<1>>("stragglers");
}

}  // namespace replay
