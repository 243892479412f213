// What 1.1 added for entities that live in more than one world: a trait that hides, and the packer.

#include <vector>

#include <weft/weft.hpp>

#ifdef WITH_SAVE
#include <weft/save.hpp>
#endif

#include "../1.0/check.hpp"

namespace proof {
struct Submerged {};
}  // namespace proof

template <>
inline constexpr weft::Traits weft::traits<proof::Submerged>{.hides = true};

namespace proof {
namespace {

CASE(a_type_hides_its_entity) {
    World world;
    world.spawn(Submerged{});
    CHECK(weft::traits<Submerged>.hides && world.query<Entity>().empty());
    CHECK(world.query<weft::With<Submerged>>().count() == 1);
}

CASE(a_stream_goes_by_any_key) {
    CHECK(weft::Random::stream(1, 2, std::uint64_t{3}).next() == 0x12588D809DCE88A7U);
}

#ifdef WITH_SAVE
CASE(entities_and_copies_travel_as_bytes) {
    const weft::Schema schema;
    weft::Packer packer{schema};
    CHECK(!packer.component_types().empty());
    World harbour;
    World ocean;
    std::vector<Entity> fleet{harbour.spawn(weft::Name{"tug"})};
    const std::vector<std::byte> bytes = packer.pack(harbour, fleet).value();
    packer.remove(harbour, fleet).value();
    fleet = packer.unpack(ocean, bytes).value();
    CHECK(harbour.size() == 0 && ocean.find("tug") == fleet[0]);

    const std::vector<weft::TypeId> types{weft::type_id<weft::Name>()};
    std::vector<Entity> copies(1);
    packer.unpack_copies(harbour, packer.pack_copies(ocean, fleet, types), copies).value();
    CHECK(packer.hash(harbour, copies[0]) == packer.hash(ocean, fleet[0]));
    packer.remove_copies(harbour, copies).value();
    CHECK(harbour.size() == 0);
}
#endif

}  // namespace
}  // namespace proof
