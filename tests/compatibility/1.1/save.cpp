// What 1.1 added to saves and prefabs.

#include <array>
#include <memory>

#include <weft/save.hpp>

#include "../1.0/check.hpp"

namespace proof {
namespace {

struct Terrain {
    std::array<int, 65'536> heights{};
};

CASE(a_prefab_takes_a_large_override) {
    World world;
    world.spawn();
    const weft::Schema schema;
    const weft::Prefab prefab = weft::make_prefab(world, schema);
    const auto terrain = std::make_unique<Terrain>();
    terrain->heights.back() = 7;
    const weft::Instance made = weft::instantiate(world, prefab, *terrain).value();
    CHECK(world.get<Terrain>(made.root()).heights.back() == 7);
}

}  // namespace
}  // namespace proof
