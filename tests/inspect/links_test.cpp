// Links that are many, symmetric or carry data, and the switches of components.

#include <vector>

#include "fixture.hpp"

namespace {

struct Likes {};
struct Ally {
    int trust = 1;
};
WEFT_FIELDS(Ally, trust);
struct Serves {
    int wage = 0;
};
WEFT_FIELDS(Serves, wage);
struct Vow {
    explicit Vow(int its_years) : years(its_years) {}
    int years;
};
struct Shield {
    int strength = 5;
};
WEFT_FIELDS(Shield, strength);

}  // namespace

template <>
inline constexpr weft::LinkTraits weft::link_traits<Likes>{.acyclic = true, .many = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<Ally>{.many = true, .symmetric = true, .data = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<Serves>{.data = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<Vow>{.many = true, .data = true};
template <>
inline constexpr weft::Traits weft::traits<Shield>{.switchable = true};

namespace {

using weft::Entity;
using weft::Name;

class Linking : public InspectorTest {
protected:
    Linking() {
        inspector.pause();
        inspector.select(red);
    }

    void add_link(const char* kind, const char* target) {
        click("Link");
        click(kind, -100);
        type(target);
        press(ImGuiKey_Enter);
    }

    /// Clicks the button that is this many characters before the end of the text.
    void click_before(std::string_view text, float characters) { click(text, -7 * characters); }

    Entity red = world.spawn(Name{"red"});
    Entity blue = world.spawn(Name{"blue"});
    Entity green = world.spawn(Name{"green"});
};

TEST_F(Linking, TargetsAndSourcesAreListedFollowedAndCutOneByOne) {
    const Entity gold = world.spawn(Name{"gold"});
    world.link<Likes>(red, blue);
    world.link<Likes>(red, green);
    world.link<Likes>(gold, red);
    click("2 targets of Likes");
    click("1 source of Likes");
    click_before("x blue", 6);
    EXPECT_FALSE(world.linked<Likes>(red, blue));
    click_before("x gold", 6);
    EXPECT_FALSE(world.linked<Likes>(gold, red));
    click("x green");
    EXPECT_EQ(inspector.selected(), green);
    EXPECT_TRUE(world.linked<Likes>(red, green));
}

TEST_F(Linking, TheMenuAddsATargetAndKeepsTheOthers) {
    world.link<Likes>(red, blue);
    world.link<Likes>(world.spawn(Name{"gold"}), red);
    add_link("target Likes", "green");
    EXPECT_TRUE(world.linked<Likes>(red, blue) && world.linked<Likes>(red, green));
    for (const auto& [text, notice] : {std::pair{"gold", "close a cycle"}, {"null", "has many targets"}}) {
        add_link("target Likes", text);
        EXPECT_EQ(world.targets<Likes>(red).size(), 2U);
        click(notice);
    }
}

TEST_F(Linking, ANewLinkGetsDefaultDataAndAnOldOneKeepsItsOwn) {
    world.link(blue, red, Ally{7});
    world.link(blue, red, Vow{1});
    add_link("target Ally", "blue");
    add_link("target Ally", "green");
    EXPECT_EQ(world.link_data<Ally>(red, blue)->trust, 7);
    EXPECT_EQ(world.link_data<Ally>(red, green)->trust, 1);
    add_link("target Vow", "green");
    EXPECT_TRUE(shows("has no default"));
    EXPECT_FALSE(world.linked<Vow>(red, green));
}

TEST_F(Linking, DataIsEditedInPlace) {
    world.link(red, blue, Ally{7});
    world.link(green, red, Ally{8});
    world.link(red, blue, Serves{3});
    enter("wage 3", "4");
    EXPECT_EQ(world.link_data<Serves>(red, blue)->wage, 4);
    click("2 targets of Ally");
    EXPECT_FALSE(shows("sources of Ally"));
    click_before("Data green", 8);
    enter("trust 8", "9");
    EXPECT_EQ(world.link_data<Ally>(red, green)->trust, 9);
    EXPECT_EQ(world.link_data<Ally>(red, blue)->trust, 7);
    world.despawn(green);
    EXPECT_FALSE(shows("trust"));
}

TEST_F(Linking, ALongListDrawsOnlyWhatIsVisibleAndScrollsToItsEnd) {
    for (int count = 0; count < 20'000; ++count) world.link<Likes>(red, world.spawn());
    world.link<Likes>(red, green);
    click("20,001 targets of Likes");
    ImGui::GetIO().MousePos = place_of("x 3v1");
    EXPECT_LT(ImGui::GetDrawData()->TotalVtxCount, 10'000);
    frames();
    ImGui::GetIO().MouseWheel = -100'000;
    EXPECT_TRUE(shows("x green"));
}

TEST_F(Linking, AComponentIsSwitchedOffAndOnAndEditedWhileOff) {
    world.set(red, Shield{});
    const auto toggle = [&] { drag({window_left + 18, place_of("Shield").y}, 0); };
    toggle();
    EXPECT_FALSE(world.is_on<Shield>(red));
    enter("strength 5", "6");
    EXPECT_EQ(world.get<Shield>(red).strength, 6);
    EXPECT_FALSE(world.is_on<Shield>(red));
    toggle();
    EXPECT_TRUE(world.is_on<Shield>(red));
}

}  // namespace
