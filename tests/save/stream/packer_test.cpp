// The packer by itself. The tests of weft::shard use it for migration and ghosts.

#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <weft/save.hpp>

#include <support/errors.hpp>
#include <support/validator.hpp>

namespace packing {

struct Hull {
    std::string name;
    weft::Entity escort{};
};
WEFT_FIELDS(Hull, name, escort);
struct Flag {
    int color = 0;
};
WEFT_FIELDS(Flag, color);
struct Tows {
    int length = 0;
};
WEFT_FIELDS(Tows, length);

}  // namespace packing

template <>
inline constexpr weft::Traits weft::traits<packing::Flag>{
    .sparse = true, .tracked = true, .switchable = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<packing::Tows>{.many = true, .data = true};

namespace packing {
namespace {

using weft::Entity;
using weft::World;

weft::Schema naval_schema() {
    weft::Schema schema;
    schema.component<Hull>("hull");
    schema.component<Flag>("flag");
    schema.link<Tows>("tows");
    return schema;
}

struct Packers : testing::Test {
    Packers() {
        harbour.get<Hull>(fleet[0]).escort = fleet[1];
        harbour.link(fleet[0], fleet[1], Tows{30});
        harbour.switch_off<Flag>(fleet[1]);
    }

    const weft::Schema schema = naval_schema();
    weft::Packer packer{schema};
    World harbour;
    World ocean;
    const std::vector<Entity> fleet{harbour.spawn(Hull{"tug"}), harbour.spawn(Hull{"barge"}, Flag{4})};
    const std::vector<weft::TypeId> types{weft::type_id<Hull>(), weft::type_id<Flag>()};
};

TEST_F(Packers, CarryValuesSwitchesHandlesAndLinks) {
    const std::vector<std::byte> bytes = packer.pack(harbour, fleet).value();
    packer.remove(harbour, fleet).value();
    ocean.spawn();
    const std::vector<Entity> at_sea = packer.unpack(ocean, bytes).value();
    EXPECT_EQ(harbour.size(), 0U);
    EXPECT_EQ(ocean.get<Hull>(at_sea[0]).escort, at_sea[1]);
    EXPECT_EQ(ocean.get<Hull>(at_sea[1]).name, "barge");
    EXPECT_TRUE(ocean.has<Flag>(at_sea[1]) && !ocean.is_on<Flag>(at_sea[1]));
    EXPECT_EQ(ocean.link_data<Tows>(at_sea[0], at_sea[1])->length, 30);
}

TEST_F(Packers, RefuseToCutAnythingOrToTakeTheDead) {
    const std::uint64_t before = weft::hash(harbour, schema);
    EXPECT_ERROR("Tows...would be cut", packer.pack(harbour, {&fleet[0], 1}).value());
    EXPECT_ERROR("Tows...would be cut", packer.remove(harbour, {&fleet[1], 1}).value());
    EXPECT_ERROR("given twice", packer.pack(harbour, std::vector{fleet[0], fleet[0]}));
    EXPECT_ERROR("is dead", packer.pack_copies(ocean, fleet, types));
    EXPECT_EQ(weft::hash(harbour, schema), before);
}

TEST_F(Packers, GiveCopiesNoLivingHandleAndNoticeAWrite) {
    std::vector<Entity> copies(2);
    packer.unpack_copies(ocean, packer.pack_copies(harbour, fleet, types), copies).value();
    EXPECT_FALSE(ocean.alive(ocean.get<Hull>(copies[0]).escort));
    const std::uint64_t digest = packer.hash(ocean, copies[1]);
    EXPECT_EQ(packer.hash(harbour, fleet[1]), digest);
    ocean.switch_on<Flag>(copies[1]);
    EXPECT_NE(packer.hash(ocean, copies[1]), digest);
    packer.unpack_copies(ocean, packer.pack_copies(harbour, fleet, types), copies).value();
    EXPECT_EQ(packer.hash(ocean, copies[1]), digest);
    EXPECT_EQ(ocean.size(), 2U);
}

TEST_F(Packers, RefuseDamagedBytesWithoutAChangeOrElseLeaveASoundWorld) {
    weft::Random random{3};
    int refused = 0;
    for (int trial = 0; trial < 1000; ++trial) {
        const bool as_copies = trial % 2 == 0;
        std::vector<std::byte> bytes =
            as_copies ? packer.pack_copies(harbour, fleet, types) : packer.pack(harbour, fleet).value();
        bytes[random.below(bytes.size())] =
            static_cast<std::byte>(random.below(random.chance(0.5) ? 16 : 256));
        if (random.chance(0.2)) bytes.resize(random.below(bytes.size()));
        World world;
        std::vector<Entity> copies{world.spawn(Flag{1}), Entity{}};
        const std::uint64_t before = weft::hash(world, schema);
        if (as_copies ? !packer.unpack_copies(world, bytes, copies) : !packer.unpack(world, bytes)) {
            ++refused;
            ASSERT_EQ(weft::hash(world, schema), before) << "trial " << trial;
        }
        support::require_intact(world);
    }
    EXPECT_GT(refused, 300);
    EXPECT_LT(refused, 1000);
}

}  // namespace
}  // namespace packing
