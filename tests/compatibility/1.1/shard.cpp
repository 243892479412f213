// Tiles, as 1.1 added them.

#include <filesystem>
#include <functional>
#include <utility>
#include <vector>

#include <weft/shard.hpp>

#include "../1.0/check.hpp"

namespace proof {
namespace {

namespace shard = weft::shard;
namespace space = weft::space;

struct Greeting {
    int warmth = 0;
};
WEFT_FIELDS(Greeting, warmth);

/// Born on the first of two tiles, and just over the border.
void spawn_traveller(World& world) {
    shard::Tile& tile = world.resource<shard::Tile>();
    CHECK(tile.column == tile.index && tile.row == 0 && tile.member == 0 && tile.high.x == tile.low.x + 5);
    if (tile.index != 0) return;
    const shard::Id id = tile.new_id();
    CHECK(id && id.tile() == 0 && id.number() > 0 && id.bits != 0);
    CHECK(to_string(id) == "0:1" && (id <=> shard::Id{}) > 0 &&
          std::hash<shard::Id>{}(id) == std::hash<shard::Id>{}(id));
    world.spawn(id, space::Transform{{5.5F, 2}});
    shard::Send<Greeting> send;
    send.to = send.from = id;
    send.body = {3};
    world.send(send);
    world.send(shard::Send<Greeting>{{}, {4}, id});
}

void count_news(weft::EventReader<shard::Message<Greeting>> messages,
                weft::EventReader<shard::Bounced<Greeting>> bounces, weft::EventReader<shard::Left> left,
                weft::EventReader<shard::Arrived> arrived, weft::Res<Greeting> total) {
    for (const shard::Message<Greeting>& one : messages)
        total->warmth += one.entity && one.to == one.from ? one.body.warmth : 0;
    for (const shard::Bounced<Greeting>& one : bounces)
        total->warmth += one.entity && one.to != one.from ? one.body.warmth : 0;
    for (const shard::Left& one : left) total->warmth += one.entity && one.id && one.to == 1 ? 10 : 0;
    for (const shard::Arrived& one : arrived)
        total->warmth += one.entity && one.id && one.from == 0 ? 100 : 0;
}

shard::Model two_tiles() {
    shard::Model model;
    model.grid = shard::Grid{.size = {10, 5}, .columns = 2, .rows = 1, .wrap_x = false, .wrap_y = false};
    model.halo = 1;
    model.members = 1;
    model.ghost_components = {weft::type_id<space::Collider>()};
    model.settings = shard::Settings{{"season", "spring"}};
    model.message<Greeting>("greeting");
    space::describe(model.schema);
    model.schema.resource<Greeting>("total");
    model.install = [](World& world, weft::Schedule& schedule) {
        space::install(world, schedule, shard::sense);
        schedule.add<spawn_traveller>(weft::stage::startup);
        schedule.add<count_news>(weft::stage::fixed_update);
    };
    return model;
}

CASE(tiles_step_as_one_simulation) {
    const shard::SimulationOptions options{.cluster = shard::Cluster{},
                                           .executor = nullptr,
                                           .balance_every = 20,
                                           .balance_tolerance = 0.05,
                                           .load_of = {},
                                           .same_executable = true,
                                           .limits = {}};
    shard::Simulation simulation{two_tiles(), options};
    simulation.broadcast(Greeting{1000});
    simulation.step();
    CHECK(simulation.sum([](const World& tile) { return tile.resource<Greeting>().warmth; }) == 2117);
    const auto ghosts = [](const World& tile) { return tile.query<const shard::Ghost>().count(); };
    CHECK((simulation.gather(ghosts) == std::vector<std::size_t>{1, 0}));
    simulation.each_tile([&](World& tile) {
        CHECK(tile.size() == 1 && !weft::to_json(tile, simulation.schema()).empty());
        CHECK(tile.query<const space::Ghost>().count() == ghosts(tile));
    });
    const shard::Stats stats = simulation.stats();
    CHECK(stats.tiles == 2 && stats.entities == 1 && stats.ghosts == 1 && stats.migrations == 1 &&
          stats.messages == 2);
    CHECK(stats.tiles_moved + stats.bytes_sent == 0 && stats.system_seconds >= 0 &&
          stats.border_seconds >= 0 && stats.exchange_seconds == 0);

    const std::filesystem::path folder = "checkpoint-of-1.1";
    simulation.checkpoint(folder, std::vector<std::byte>(3)).value();
    const shard::Checkpoint checkpoint = shard::read_checkpoint(folder).value();
    CHECK(checkpoint.steps == 1 && checkpoint.settings.at("season") == "spring" &&
          checkpoint.attachment.size() == 3);
    const std::uint64_t hash = simulation.hash();
    shard::Simulation other{std::move(simulation)};
    other = shard::Simulation::resume(two_tiles(), folder).value();
    CHECK(other.steps() == 1 && other.hash() == hash);
    std::filesystem::remove_all(folder);
}

CASE(a_process_that_nothing_launched_is_a_cluster_of_one) {
    const shard::Cluster cluster = shard::Cluster::launched();
    CHECK(cluster.rank() == 0 && cluster.size() == 1 && cluster.together([] {}));
    CHECK_MISUSE(shard::Cluster::over(0));  // MPI is not running.
}

}  // namespace
}  // namespace proof
