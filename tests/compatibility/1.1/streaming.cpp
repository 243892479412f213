// Streaming, as 1.1 added it.

#ifdef WITH_SAVE

#include <vector>

#include <weft/save.hpp>

#include "../1.0/check.hpp"

namespace proof {
namespace {

struct Barrel {
    int litres = 0;
};
WEFT_FIELDS(Barrel, litres);

CASE(a_region_leaves_and_returns) {
    weft::Schema schema;
    schema.component<Barrel>("barrel");
    World world;
    const std::vector<weft::Entity> region{world.spawn(Barrel{40})};
    const std::vector<std::byte> bytes = weft::stow(world, schema, region);
    const weft::Stowed mark = world.get<weft::Stowed>(region[0]);
    CHECK(!world.has<Barrel>(region[0]) && weft::traits<weft::Stowed>.immutable);

    weft::Parcel parcel = weft::read_parcel(schema, bytes).value();
    weft::Parcel other{std::move(parcel)};
    parcel = std::move(other);
    CHECK(parcel.hash() == mark.hash && mark == weft::Stowed{parcel.hash()});
    CHECK(parcel.entities().size() == 1);
    weft::unstow(world, std::move(parcel)).value();
    CHECK(world.get<Barrel>(region[0]).litres == 40);
}

}  // namespace
}  // namespace proof

#endif
