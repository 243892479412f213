// A rumour spreads among walkers on a grid of tiles, and each who hears it thanks the teller by message. It
// prints the same on any number of threads, and under mpirun on any number of ranks.

#include <algorithm>
#include <cstdint>
#include <iostream>

#include <weft/shard.hpp>

namespace shard = weft::shard;
namespace space = weft::space;
using shard::Ghost;
using shard::Id;
using space::Transform;
using weft::Res;

constexpr float earshot = 2;

struct Knows {
    int thanks = 0;
};
WEFT_FIELDS(Knows, thanks);

struct Thanks {};

void populate(Res<shard::Tile> tile, weft::Commands& commands) {
    for (int count = 0; count < 100; ++count) {
        const Id id = tile->new_id();
        weft::Random random{id.bits};
        const space::Vec2 within{random.uniform(), random.uniform()};
        const Transform at{tile->low + (tile->high - tile->low) * within};
        const weft::Pending walker = commands.spawn(id, at, space::Collider::circle(0, 1, 0));
        if (tile->index == 0 && count < 3) commands.set(walker, Knows{});
    }
}

void listen(weft::Entity self, const Id& id, const Transform& at, weft::Without<Knows>,
            weft::Query<const Id, weft::With<Knows>, weft::Optional<const Ghost>> tellers,
            Res<const space::Broadphase> broadphase, weft::EventWriter<shard::Send<Thanks>> post,
            weft::Commands& commands) {
    Id teller;
    broadphase->each_in_radius(at.position, earshot, {}, [&](const space::Body& body) {
        if (const Id* other = tellers.try_get<Id>(body.entity)) teller = std::max(teller, *other);
    });
    if (!teller) return;
    commands.set(self, Knows{});
    post.send({.to = teller, .from = id});
}

void take_thanks(weft::EventReader<shard::Message<Thanks>> messages, weft::Query<Knows> tellers) {
    for (const auto& message : messages) ++tellers.try_get<Knows>(message.entity)->thanks;
}

void walk(const Id& id, Transform& at, Res<const weft::Time> time) {
    weft::Random random = weft::Random::stream(7, time->tick, id.bits);
    at.position += space::direction(random.between(-space::pi, space::pi));
}

shard::Model make_model() {
    shard::Model model;
    model.grid = {.size = {100, 100}, .columns = 4, .rows = 4, .wrap_x = true, .wrap_y = true};
    model.halo = earshot;
    model.ghost_components = {weft::type_id<space::Collider>(), weft::type_id<Knows>()};
    model.message<Thanks>("thanks");
    space::describe(model.schema);
    model.schema.component<Knows>("knows");
    model.install = [](weft::World& world, weft::Schedule& schedule) {
        space::install(world, schedule, shard::sense);
        schedule.add<populate>(weft::stage::startup);
        schedule.add<listen>(weft::stage::fixed_update);
        schedule.add<take_thanks>(weft::stage::fixed_update);
        schedule.add<walk>(weft::stage::fixed_update);
    };
    return model;
}

int count_thanks(const weft::World& tile) {
    int thanks = 0;
    tile.query<const Knows>().each([&](const Knows& knows) { thanks += knows.thanks; });
    return thanks;
}

void simulate(const shard::Cluster& cluster) {
    weft::ThreadPool pool{2};
    shard::Simulation simulation{make_model(), {.cluster = cluster, .executor = &pool}};
    while (simulation.steps() < 80) {
        simulation.step();
        if (simulation.steps() % 20 != 0) continue;
        const auto know =
            simulation.sum([](const weft::World& tile) { return tile.query<const Knows>().count(); });
        const int thanks = simulation.sum(count_thanks);
        if (cluster.rank() != 0) continue;
        std::cout << "step " << simulation.steps() << ": " << know << " know, " << thanks << " thanks\n";
    }
}

int main() {
    const shard::Cluster cluster = shard::Cluster::launched();
    const weft::Result<> outcome = cluster.together([&] { simulate(cluster); });
    if (!outcome && cluster.rank() == 0) std::cerr << outcome.error().message << '\n';
    return outcome ? 0 : 1;
}
