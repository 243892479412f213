// What 1.1 added for encoding one value, and for reading a snapshot as a world.

#ifdef WITH_SAVE

#include <filesystem>
#include <vector>

#include <weft/save.hpp>

#include "../1.0/check.hpp"

namespace proof {
namespace {

CASE(one_value_goes_to_bytes_and_back) {
    const std::vector<Position> route{{1, 2}, {3, 4}};
    const std::vector<std::byte> bytes = weft::encode(route);
    const weft::Result<std::vector<Position>> back = weft::decode<std::vector<Position>>(bytes);
    CHECK(back && back->at(1).x == 3);
    CHECK(!weft::decode<Position>(bytes));
    std::vector<Position> other;
    CHECK(weft::decode_into(weft::value_of(other), bytes) && other.size() == 2);
}

CASE(a_snapshot_stands_for_its_world) {
    weft::Schema schema;
    schema.component<Position>("position");
    World world;
    world.spawn(Position{1, 2});
    weft::Snapshot snapshot;
    world.snapshot(snapshot);
    CHECK(weft::hash(snapshot, schema) == weft::hash(world, schema));
    CHECK(weft::hash_by_type(snapshot, schema) == weft::hash_by_type(world, schema));
    CHECK(weft::to_json(snapshot, schema) == weft::to_json(world, schema));
    CHECK(weft::to_binary(snapshot, schema) == weft::to_binary(world, schema));
    CHECK(weft::diff(snapshot, snapshot, schema).empty());
    CHECK(weft::diff(snapshot, world, schema).empty());
    CHECK(weft::diff(world, snapshot, schema).empty());
    CHECK(weft::save_file(snapshot, schema, "proof-snapshot.weft"));
    CHECK(std::filesystem::remove("proof-snapshot.weft"));
}

}  // namespace
}  // namespace proof

#endif
