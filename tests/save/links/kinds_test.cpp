// Types that are kinds of link, where a component could also be meant.

#include <gtest/gtest.h>

#include <support/errors.hpp>
#include <support/link_kinds.hpp>
#include <weft/save.hpp>

namespace {

struct Glow {
    int strength = 0;
};
WEFT_FIELDS(Glow, strength);
struct Spark {};

}  // namespace

template <>
inline constexpr weft::Traits weft::traits<Glow>{.transient = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<Glow>{.data = true};
template <>
inline constexpr weft::Traits weft::traits<Spark>{.transient = true};

namespace {

TEST(LinkKinds, AreStateEvenIfTheirTypeIsTransient) {
    weft::Schema schema;
    schema.link<Glow>("glow");
    weft::World world;
    const weft::Entity lamp = world.spawn();
    world.link(lamp, lamp, Glow{3});
    weft::World from_text;
    weft::World from_bytes;
    weft::from_json(from_text, schema, weft::to_json(world, schema)).value();
    weft::from_binary(from_bytes, schema, weft::to_binary(world, schema)).value();
    EXPECT_EQ(weft::hash(from_text, schema), weft::hash(world, schema));
    EXPECT_EQ(weft::hash(from_bytes, schema), weft::hash(world, schema));
    EXPECT_ERROR("may not change state",
                 world.on_add<Spark>([](weft::Entity, Spark&, weft::LinkData<Glow>) {}));
}

TEST(LinkKinds, TakeNeitherTheHooksNorTheListingOfAComponent) {
    const weft::TypeId ally = weft::type_id<kinds::Ally>();
    weft::World world;
    EXPECT_ERROR("not a component", world.on_add(ally, {}, [](weft::Entity, void*) {}));
    EXPECT_ERROR("not a component", world.validate(ally, {}, [](weft::Entity, const void*) { return true; }));
    EXPECT_ERROR("not a component", weft::Schema{}.component(ally, "ally"));
}

}  // namespace
