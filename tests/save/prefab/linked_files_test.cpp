// Files of prefabs with switches, and with links that are many, symmetric or carry data.

#include <gtest/gtest.h>

#include <support/errors.hpp>
#include <support/validator.hpp>

#include "guilds.hpp"

namespace guilds {
namespace {

constexpr std::string_view bands = R"({
  "band": {
    "components": {"shield": {"strength": 5}},
    "switches": {"shield": false},
    "links": {"likes": ["cat", "ada"], "serves": {"ada": {"wage": 3}}},
    "children": [
      {"name": "ada", "links": {"ally": {"bob": {"trust": 7}},
                                "owes": {"cat": {"amount": 30, "witness": "bob"}, "bob": {"amount": 1}}}},
      {"name": "bob", "links": {"ally": ["cat"]}},
      {"name": "cat", "components": {"cloak": {}}, "switches": {"cloak": false}}
    ]
  }
})";

class LinkedFiles : public testing::Test {
protected:
    void SetUp() override { ASSERT_EQ(refusal(prefabs.parse(bands)), ""); }
    void TearDown() override { support::require_intact(world); }

    void spawn(std::string_view name) {
        const weft::Instance band = weft::instantiate(world, prefabs.get(name)).value();
        root = band.root();
        ada = band.find("ada");
        bob = band.find("bob");
        cat = band.find("cat");
    }
    /// Spawns a prefab that extends the band with these keys.
    void spawn_variant(const std::string& keys) {
        ASSERT_EQ(refusal(parse_variant(keys)), "");
        spawn("variant");
    }
    weft::Result<> parse_variant(const std::string& keys) {
        return prefabs.parse(R"({"variant": {"extends": "band", )" + keys + "}}");
    }
    testing::AssertionResult refuses(const std::string& keys, std::string_view why) {
        return support::mentions(refusal(parse_variant(keys)), why);
    }

    weft::Prefabs prefabs{schema()};
    World world;
    Entity root, ada, bob, cat;
};

TEST_F(LinkedFiles, EachInstanceGetsItsOwnTargetsInOrderAndItsOwnData) {
    for (int instances = 2; instances > 0; --instances) {
        spawn("band");
        EXPECT_EQ(listed(world.targets<Likes>(root)), (Entities{cat, ada}));
        EXPECT_EQ(listed(world.targets<Owes>(ada)), (Entities{cat, bob}));
        EXPECT_EQ(listed(world.targets<Ally>(bob)), (Entities{ada, cat}));
        EXPECT_EQ(world.link_data<Owes>(ada, cat)->amount, 30);
        EXPECT_EQ(world.link_data<Owes>(ada, cat)->witness, bob);
        EXPECT_EQ(world.link_data<Ally>(bob, ada)->trust, 7);
        EXPECT_EQ(world.link_data<Ally>(bob, cat)->trust, 0);
        EXPECT_EQ(world.link_data<Serves>(root, ada)->wage, 3);
    }
}

TEST_F(LinkedFiles, HooksRunOncePerLinkWithEverythingInPlace) {
    std::vector<int> trusts;
    const auto on_ally = world.on_link<Ally>([&](Entity source, Entity target) {
        trusts.push_back(world.link_data<Ally>(target, source)->trust);
    });
    std::vector<bool> switches;
    const auto on_shield = world.on_add<Shield>(
        [&](Entity entity, const Shield&) { switches.push_back(world.is_on<Shield>(entity)); });
    spawn("band");
    EXPECT_EQ(trusts, (std::vector{7, 0}));
    EXPECT_EQ(switches, std::vector{false});
}

TEST_F(LinkedFiles, AnObjectChangesAddsAndRemovesSingleLinks) {
    spawn_variant(R"("links": {"likes": {"cat": null, "bob": {}}, "serves": {"bob": {}}}, "children": [
        {"name": "ada", "links": {"owes": {"root": {"amount": 2}, "cat": {"reason": "dice"}}}},
        {"name": "bob", "links": {"ally": {"ada": {"trust": 9}}}}])");
    EXPECT_EQ(listed(world.targets<Likes>(root)), (Entities{ada, bob}));
    EXPECT_EQ(listed(world.targets<Owes>(ada)), (Entities{cat, bob, root}));
    const Owes& debt = *world.link_data<Owes>(ada, cat);
    EXPECT_EQ(std::tuple(debt.amount, debt.reason, debt.witness), std::tuple(30, "dice", bob));
    EXPECT_EQ(world.link_data<Ally>(ada, bob)->trust, 9);
    EXPECT_EQ(world.target<Serves>(root), bob);
    EXPECT_EQ(world.link_data<Serves>(root, bob)->wage, 0);
}

TEST_F(LinkedFiles, AListOrNullReplacesAllInheritedLinks) {
    spawn_variant(R"("links": {"likes": null, "serves": "ada"}, "children": [
        {"name": "ada", "links": {"owes": ["bob"]}}, {"name": "bob", "links": {"ally": "root"}}])");
    EXPECT_TRUE(world.targets<Likes>(root).empty());
    EXPECT_EQ(world.link_data<Serves>(root, ada)->wage, 0);
    EXPECT_EQ(listed(world.targets<Owes>(ada)), Entities{bob});
    EXPECT_EQ(world.link_data<Owes>(ada, bob)->amount, 0);
    EXPECT_EQ(listed(world.targets<Ally>(bob)), Entities{root});
    EXPECT_TRUE(world.targets<Ally>(ada).empty());
}

TEST_F(LinkedFiles, ARemovedChildTakesItsLinksAndNoOthersData) {
    spawn_variant(R"("children": [{"name": "cat", "remove": true}])");
    EXPECT_EQ(listed(world.targets<Owes>(ada)), Entities{bob});
    EXPECT_EQ(world.link_data<Owes>(ada, bob)->amount, 1);
}

TEST_F(LinkedFiles, HandlesInDataKeepTheirMeaningWhenNested) {
    prefabs.parse(R"({"camp": {"children": [{"name": "tent"}, {"name": "band", "extends": "band"}]}})")
        .value();
    spawn("camp");
    EXPECT_EQ(world.link_data<Owes>(ada, cat)->witness, bob);
}

TEST_F(LinkedFiles, SeveralBasesPoolTheirTargets) {
    prefabs
        .parse(R"({"both": {"extends": ["band", "fans"]},
                   "fans": {"links": {"likes": ["bob", "ada"], "serves": {"bob": {"wage": 8}}},
                            "children": [{"name": "bob"}, {"name": "ada"}]}})")
        .value();
    spawn("both");
    EXPECT_EQ(listed(world.targets<Likes>(root)), (Entities{cat, ada, bob}));
    EXPECT_EQ(world.link_data<Serves>(root, bob)->wage, 8);
}

TEST_F(LinkedFiles, ASwitchIsInheritedUntilItIsSetAgain) {
    spawn_variant(R"("components": {"shield": {"strength": 6}},
                     "children": [{"name": "cat", "switches": {"cloak": true}}])");
    EXPECT_FALSE(world.is_on<Shield>(root));
    EXPECT_EQ(world.get<Shield>(root).strength, 6);
    EXPECT_TRUE(world.is_on<Cloak>(cat));
    spawn("band");
    EXPECT_TRUE(world.has<Cloak>(cat));
    EXPECT_FALSE(world.is_on<Cloak>(cat));
}

TEST_F(LinkedFiles, AnOverrideKeepsTheSwitchOfWhatItReplaces) {
    root = weft::instantiate(world, prefabs.get("band"), Cloak{}, Shield{9})->root();
    EXPECT_EQ(world.get<Shield>(root).strength, 9);
    EXPECT_FALSE(world.is_on<Shield>(root));
    EXPECT_TRUE(world.is_on<Cloak>(root));
}

TEST_F(LinkedFiles, DuplicatesAndCyclesAreRefused) {
    EXPECT_TRUE(refuses(R"("links": {"likes": ["ada", "ada"]})", "\"likes\" is given twice. Name each"));
    EXPECT_TRUE(refuses(R"("links": {"likes": {"self": {}, "root": {}}})", "is given twice"));
    EXPECT_TRUE(
        refuses(R"("links": {"ally": "ada"}, "children": [{"name": "ada", "links": {"ally": "root"}}])",
                "It is symmetric, so write it once"));
    EXPECT_TRUE(refuses(R"("links": {"needs": ["bob", "ada"]},
                           "children": [{"name": "ada", "links": {"needs": ["cat", "root"]}}])",
                        R"("needs" form a cycle. The link from "ada" to the root closes it.)"));
    EXPECT_TRUE(refuses(R"("links": {"needs": ["self"]})", "form a cycle"));
    EXPECT_EQ(prefabs.try_get("variant"), nullptr);
}

TEST_F(LinkedFiles, OtherMistakesAreNamed) {
    EXPECT_TRUE(refuses(R"("links": {"serves": ["ada", "bob"]})", "has one target of kind \"serves\""));
    EXPECT_TRUE(refuses(R"("links": {"likes": ["ada", null]})", "cannot hold null"));
    EXPECT_TRUE(refuses(R"("links": {"likes": {"ada": {"much": 1}}})", "carry no data"));
    EXPECT_TRUE(refuses(R"("links": {"likes": {"bob": null}})", "there is none to this target"));
    EXPECT_TRUE(refuses(R"("links": {"owes": {"adda": {}}})", "\"adda\" is not a child"));
    EXPECT_TRUE(refuses(R"("links": {"owes": {"ada": {"amont": 1}}})", "amount"));
    EXPECT_TRUE(refuses(R"("components": {"rank": {}}, "switches": {"rank": false})", "has no switch"));
    EXPECT_TRUE(refuses(R"("switches": {"cloak": false})", "has no \"cloak\" to switch"));
    EXPECT_TRUE(refuses(R"("switches": {"shield": "off"})", "true or false"));
}

TEST_F(LinkedFiles, InheritedDataCountsAgainstTheLimits) {
    std::string text =
        R"({"p0": {"links": {"owes": {"self": {"reason": ")" + std::string(20'000, 'x') + "\"}}}}";
    for (int level = 1; level <= 8; ++level) {
        const std::string child = R"({"extends": "p)" + std::to_string(level - 1) + "\"}";
        text += ", \"p" + std::to_string(level) + R"(": {"children": [)";
        text.append(child).append(", ").append(child).append("]}");
    }
    EXPECT_TRUE(support::mentions(refusal(prefabs.parse(text + "}", {.limits = {.max_memory = 4 << 20}})),
                                  "max_memory"));
}

}  // namespace
}  // namespace guilds
