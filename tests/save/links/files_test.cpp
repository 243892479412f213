// Links with many targets or data, and switches, in files: frozen ones, edited ones, damaged ones, and those
// of an earlier version of the game.

#include <memory>

#include <support/validator.hpp>
#include <weft/save/binary/private/binary.hpp>
#include <weft/save/detail/examine.hpp>

#include "realm.hpp"

namespace realm {

struct Follows {};
struct Debt {
    int gold = 0;
};
WEFT_FIELDS(Debt, gold);
struct Pact {
    std::string text;
};
WEFT_FIELDS(Pact, text);
struct Motor {
    int power = 0;
};
WEFT_FIELDS(Motor, power);
struct Deed {
    std::unique_ptr<int> acres = std::make_unique<int>();
};
int acres_of(const Deed& deed) {
    return *deed.acres;
}
Deed deed_for(int acres) {
    return {std::make_unique<int>(acres)};
}
WEFT_CONVERT(Deed, acres_of, deed_for);
struct Ledger {
    std::array<char, 4096> pages{};
};
WEFT_FIELDS(Ledger, pages);

}  // namespace realm

template <>
inline constexpr weft::LinkTraits weft::link_traits<realm::Debt>{.many = true, .data = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<realm::Pact>{.many = true, .data = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<realm::Deed>{.many = true, .data = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<realm::Ledger>{.many = true, .data = true};

namespace realm {
namespace {

namespace saving = weft::detail::saving;
using Entities = std::vector<Entity>;

template <class Kind>
weft::Schema only(std::string_view name) {
    weft::Schema one;
    one.link<Kind>(name);
    return one;
}

weft::World four_entities() {
    weft::World world;
    for (int i = 0; i < 4; ++i) world.spawn();
    return world;
}

TEST(RealmFiles, TheFrozenOnesAreWhatIsWrittenAndLoad) {
    const weft::World world = make_world();
    EXPECT_EQ(weft::to_json(world, schema()), game::contents("format-2/realm.json"));
    EXPECT_EQ(saving::text_of(weft::to_binary(world, schema())), game::contents("format-2/realm.weft"));
    EXPECT_EQ(weft::hash(world, schema()), 0xB4FADFB00EC99094U);
    for (const char* path : {"format-2/realm.json", "format-2/realm.weft"}) {
        weft::World loaded;
        EXPECT_OK(weft::load_file(loaded, schema(), path));
        EXPECT_EQ(game::differences(world, loaded, schema()), "");
    }
}

TEST(RealmFiles, HaveTheNewSectionsOnlyWhileTheyNeedThem) {
    weft::World world;
    for (int i = 0; i < 4; ++i) world.spawn(Lit{});
    const auto sections = [&] {
        std::string found;
        const std::string json = weft::to_json(world, schema());
        const std::string binary{saving::text_of(weft::to_binary(world, schema()))};
        for (const std::string name : {"target_order", "link_data", "switches"}) {
            const bool in_binary = binary.find(name + '\1') != std::string::npos;
            EXPECT_EQ(json.find(name, json.find("required")) != std::string::npos, in_binary) << name;
            if (in_binary) found += name + ' ';
        }
        return found;
    };
    world.link<Knows>(ada, cy);
    world.link<Knows>(ada, dee);
    const std::uint64_t plain = weft::hash(world, schema());
    EXPECT_EQ(sections(), "");
    world.link<Knows>(ada, bob);
    world.switch_off<Lit>(cy);
    EXPECT_EQ(sections(), "target_order switches ");
    world.unlink<Knows>(ada, bob);
    world.switch_on<Lit>(cy);
    EXPECT_EQ(weft::hash(world, schema()), plain);
    world.link<Owes>(ada, bob);
    EXPECT_EQ(sections(), "link_data ");
}

TEST(RealmDiffs, NameTheLinkItsFieldOrTheSwitch) {
    const weft::World before = make_world();
    const auto after = [&](auto change) {
        weft::World world = make_world();
        change(world);
        EXPECT_NE(weft::hash(world, schema()), weft::hash(before, schema()));
        return game::differences(before, world, schema());
    };
    using weft::World;
    EXPECT_EQ(after([](World& it) { it.link_data<Owes>(ada, dee)->gold = 31; }),
              "0v1 owes[3v1].gold: 30 vs 31\n");
    EXPECT_EQ(after([](World& it) { it.link(ada, cy, Treaty{"war"}); }),
              "2v1 treaty[0v1].text: \"trade\" vs \"war\"\n");
    EXPECT_EQ(after([](World& it) { it.unlink<Owes>(ada, bob); }), "0v1 owes: \"1v1\" vs nothing\n");
    EXPECT_EQ(after([](World& it) { it.link<Needs>(ada, cy); }), "0v1 needs: nothing vs \"2v1\"\n");
    EXPECT_EQ(after([](World& it) { it.link<Tether>(bob, cy); }), "1v1 tether: \"0v1\" vs \"2v1\"\n");
    EXPECT_EQ(after([](World& it) { it.switch_on<Banner>(bob); }),
              "1v1 banner (switch): \"off\" vs \"on\"\n");
    EXPECT_EQ(after([](World& it) {
                  it.unlink<Owes>(ada, dee);
                  it.link(ada, dee, Owes{30, cy});
              }),
              "0v1 owes (order of targets)[0]: \"3v1\" vs \"1v1\"\n");
    EXPECT_EQ(after([](World& it) {
                  it.unlink<Owes>(cy, bob);
                  it.link(cy, bob, Owes{5});
              }),
              "owes (order)[0]: \"2v1\" vs \"0v1\"\n");
}

TEST(RealmHashes, HaveAPartForEachNewThing) {
    std::string names;
    for (const weft::TypeHash& part : weft::hash_by_type(make_world(), schema())) names += part.name + ", ";
    EXPECT_TRUE(
        support::mentions(names, "link owes, ...link_data owes, ...switches lit, target_order owes, "));
}

class EditedRealm : public testing::Test {
protected:
    weft::Result<> load(const std::string& links, const std::string& last = R"({"id": "3v1"})") {
        const std::string text =
            R"({"weft_save": 2, "entities": [{"id": "0v1"}, {"id": "1v1"}, {"id": "2v1"}, )" + last +
            R"(], "links": [)" + links + "]}";
        const std::uint64_t before = weft::hash(world, schema());
        weft::Result<> loaded = weft::from_json(world, schema(), text);
        EXPECT_TRUE(loaded || weft::hash(world, schema()) == before);
        support::require_intact(world);
        return loaded;
    }

    weft::World world = make_world();
};

TEST_F(EditedRealm, MayLeaveOutValuesAndNeedNotKeepUpTheOrderOfTargets) {
    EXPECT_OK(load(R"({"kind": "owes", "target_order": {"0v1": ["3v1", "0v1", "2v1", "3v1"], "9v1": ["0v1"]},
                       "pairs": [["0v1", "1v1"], ["0v1", "2v1", {"witness": "1v1"}], ["0v1", "3v1", {"gold": 1}]]},
                      {"kind": "treaty", "pairs": [["1v1", "0v1"], ["0v1", "1v1", "truce"]]})"));
    EXPECT_EQ(listed(world.targets<Owes>(ada)), (Entities{dee, cy, bob}));
    EXPECT_EQ(world.link_data<Owes>(ada, bob)->gold, 7);
    EXPECT_EQ(world.link_data<Owes>(ada, cy)->witness, bob);
    EXPECT_EQ(world.link_data<Owes>(ada, dee)->gold, 1);
    EXPECT_EQ(world.link_data<Treaty>(bob, ada)->text, "truce");
}

TEST_F(EditedRealm, ABadLinkIsRefusedWithItsLine) {
    const auto refusal = [&](const std::string& kind, const std::string& second) {
        return load(R"({"kind": ")" + kind + R"(", "pairs": [["1v1", "0v1", {}],)" + "\n" + second + "]}");
    };
    EXPECT_REFUSED("line 2, at links[0].pairs[1]: the link of kind...Owes from 1v1 to 0v1 is listed twice",
                   refusal("owes", R"(["1v1", "0v1"])"));
    EXPECT_REFUSED("line 2...Treaty from 2v1 to 0v1 is half of a symmetric pair. The one from 0v1 to 2v1",
                   refusal("treaty", R"(["0v1", "1v1"], ["2v1", "0v1"])"));
    EXPECT_REFUSED("line 2...entity 2v2 is not alive", refusal("owes", R"(["0v1", "2v2"])"));
    EXPECT_REFUSED("line 2, at links[0].pairs[3]: ...Needs form a cycle",
                   refusal("needs", R"(["0v1", "2v1"], ["0v1", "3v1"], ["3v1", "1v1"], ["1v1", "2v1"])"));
    EXPECT_REFUSED("line 2...Needs form a cycle through entity 2v1", refusal("needs", R"(["2v1", "2v1"])"));
    EXPECT_REFUSED("line 2...a value in both directions", refusal("treaty", R"(["0v1", "1v1", {}])"));
    EXPECT_REFUSED("line 2...Did you mean \"gold\"?", refusal("owes", R"(["0v1", "1v1", {"Gold": 1}])"));
    EXPECT_REFUSED("line 2...expected 2 elements, but found 4", refusal("owes", R"(["0v1", "1v1", {}, {}])"));
    EXPECT_REFUSED("line 1...Knows does not have the trait `data`", refusal("knows", R"(["0v1", "1v1"])"));
}

TEST_F(EditedRealm, ASwitchNeedsItsComponent) {
    EXPECT_REFUSED("at entities[3].off[0]: entity 3v1 has \"lit\" switched off, but does not have it",
                   load("", R"({"id": "3v1", "off": ["lit"]})"));
    EXPECT_REFUSED("Did you mean \"lit\"?", load("", R"({"off": ["Lit"]})"));
    EXPECT_OK(load("", R"({"off": ["lit", "lit"], "components": {"lit": {}, "engine": {}}})"));
    EXPECT_TRUE(world.has<Lit>(dee) && !world.is_on<Lit>(dee) && world.is_on<Engine>(dee));
}

/// Binary saves that are well formed, but that no world could have written.
class DamagedRealm : public testing::Test {
protected:
    static saving::Handles handles(std::initializer_list<Entity> entities) {
        saving::Handles all;
        for (const Entity entity : entities) all.add(entity);
        return all;
    }

    saving::SavedLinks& links(std::string_view name) {
        return *std::ranges::find(document.links, name, [](const auto& it) { return it.type->name; });
    }

    /// Expects the game to refuse the document in these words, and weft-save in those, and mends it.
    void expect_refusal(std::string_view words, std::string_view tool_words = {}) {
        const std::vector<std::byte> bytes = saving::write_binary(document);
        document = saving::document_of(source, schema(), "a test");
        weft::World world = make_world();
        EXPECT_REFUSED(words, weft::from_binary(world, schema(), bytes));
        EXPECT_EQ(game::differences(world, source, schema()), "");
        if (!tool_words.empty()) {
            EXPECT_REFUSED(tool_words, saving::examine(bytes, {}));
        }
    }

    const weft::World source = make_world();
    saving::Document document = saving::document_of(source, schema(), "a test");
};

TEST_F(DamagedRealm, InItsPairs) {
    links("needs").pairs = handles({ada, bob, ada, cy, ada, bob});
    expect_refusal("Needs from 0v1 to 1v1 is listed twice", "needs from 0v1 to 1v1 is listed twice");
    links("needs").pairs = handles({ada, bob, bob, cy, bob, dee, dee, bob});
    expect_refusal("Needs form a cycle through entity 1v1");
    links("ally").pairs = handles({ada, bob, cy, bob, bob, cy});
    expect_refusal("Ally from 0v1 to 1v1 is half of a symmetric pair");
    links("treaty").pairs = handles({cy, ada, dee, dee});
    expect_refusal("Treaty from 2v1 to 0v1 is half", "treaty from 2v1 to 0v1 is half");
    links("ally").pairs = handles({ada, Entity{}, Entity{}, ada});
    expect_refusal("Ally from 0v1...not alive", "ally from 0v1...not alive");
}

TEST_F(DamagedRealm, InItsOrdersAndValues) {
    links("owes").target_order = handles({ada, cy});
    expect_refusal("Owes from 0v1 to 2v1...has no place there");
    links("owes").target_order = handles({ada, bob, ada, bob});
    expect_refusal("Owes from 0v1 to 1v1 is in the order of targets twice");
    links("owes").target_order = handles({cy, bob, ada, bob});
    expect_refusal("its orders of targets are malformed");
    links("owes").pairs = handles({ada, bob});
    expect_refusal("its values of links are malformed");
    links("treaty").symmetric = false;
    expect_refusal("its values of links are malformed");
}

TEST_F(DamagedRealm, InItsSwitches) {
    document.switches[0].handles = handles({ada});
    expect_refusal("0v1 has...Banner switched off twice, or does not have it",
                   "0v1 has \"banner\" switched off, but does not have it");
    document.switches[1].handles = handles({weft::detail::make_entity(1, 2)});
    expect_refusal("1v2 has...Engine switched off", "1v2 has \"engine\" switched off");
    document.switches[1].handles = handles({bob, bob});
    expect_refusal("its switches are malformed");
    document.switches[1].handles = {};
    expect_refusal("its switches are malformed");
    std::swap(document.switches[0], document.switches[1]);
    expect_refusal("its switches are malformed");
}

class ChangedRealm : public game::EachFormat {
protected:
    weft::Result<> load(const weft::Schema& saved_with, const weft::Schema& loaded_with,
                        const weft::LoadOptions& options = {}) {
        return game::transfer(GetParam(), old, saved_with, world, loaded_with, options);
    }

    weft::World old = four_entities();
    weft::World world;
    std::vector<std::string> unknown;
};

TEST_P(ChangedRealm, AKindInASaveOfTheFirstReleaseMayHaveBecomeManyOrGainedData) {
    const auto load_as = [&](const weft::Schema& now) {
        return weft::load_file(world, now, GetParam() ? "format-1/world.json" : "format-1/world.weft",
                               {.unknown = &unknown});
    };
    EXPECT_OK(load_as(only<Knows>("follows")));
    EXPECT_EQ(listed(world.sources<Knows>(ada)), (Entities{cy, bob}));
    EXPECT_OK(load_as(only<Tether>("follows")));
    EXPECT_EQ(world.link_data<Tether>(cy, ada)->label, "");
    weft::Schema versioned;
    versioned.link<Owes>("follows").version(4);
    EXPECT_OK(load_as(versioned));
    EXPECT_EQ(world.link_data<Owes>(bob, ada)->gold, 7);
    EXPECT_REFUSED("from 2v1 to 0v1 is half of a symmetric pair", load_as(only<Ally>("follows")));
}

TEST_P(ChangedRealm, AKindThatIsNoLongerManyTakesOneTargetEach) {
    old.link<Knows>(ada, cy);
    old.link<Knows>(bob, cy);
    EXPECT_OK(load(schema(), only<Follows>("knows")));
    EXPECT_EQ(world.target<Follows>(ada), cy);
    old.link<Knows>(ada, bob);
    EXPECT_REFUSED("0v1 has two links of kind...Follows...the trait `many`",
                   load(schema(), only<Follows>("knows")));
}

TEST_P(ChangedRealm, ValuesThatAKindNoLongerCarriesAreLeftOutOnlyOnRequest) {
    old.link(ada, cy, Owes{1});
    old.link(ada, bob, Owes{2});
    const char* words = "\"owes\" have values, but...Knows does not have the trait `data`";
    EXPECT_REFUSED(words, load(schema(), only<Knows>("owes")));
    EXPECT_OK(load(schema(), only<Knows>("owes"), {.unknown = &unknown}));
    EXPECT_EQ(listed(world.targets<Knows>(ada)), (Entities{cy, bob}));
    ASSERT_EQ(unknown.size(), 1U);
    EXPECT_TRUE(support::mentions(unknown[0], words));
}

TEST_P(ChangedRealm, AKindWithValuesCannotChangeItsSymmetry) {
    old.link(ada, bob, Treaty{"trade"});
    EXPECT_REFUSED("Pact is no longer symmetric", load(schema(), only<Pact>("treaty")));
    old = four_entities();
    old.link(ada, bob, Pact{"give"});
    old.link(bob, ada, Pact{"take"});
    EXPECT_REFUSED("Treaty...symmetric", load(only<Pact>("treaty"), schema()));
}

TEST_P(ChangedRealm, TheDataOfLinksIsRenamedAndMigrated) {
    old.link(ada, cy, Debt{3});
    old.link(ada, bob, Debt{4});
    weft::Schema now;
    now.link<Owes>("owes").formerly("debt").version(2).migrate<Debt>(
        1, [](Debt it) { return Owes{it.gold * 10}; });
    EXPECT_OK(load(only<Debt>("debt"), now));
    EXPECT_EQ(world.link_data<Owes>(ada, cy)->gold, 30);
    EXPECT_EQ(world.link_data<Owes>(ada, bob)->gold, 40);
    EXPECT_REFUSED("link \"owes\" was saved at version 2",
                   game::transfer(GetParam(), world, now, old, schema()));

    old = four_entities();
    old.link(ada, bob, Pact{"rope"});
    now = only<Tether>("tether");
    now.rename_field<Tether>("text", "label");
    EXPECT_OK(load(only<Pact>("tether"), now));
    EXPECT_EQ(world.link_data<Tether>(ada, bob)->label, "rope");
}

TEST_P(ChangedRealm, ASwitchOfATypeThatIsNoLongerSwitchableIsRefused) {
    old.set(cy, Engine{5});
    weft::Schema now;
    now.component<Motor>("engine");
    EXPECT_OK(load(schema(), now));
    old.switch_off<Engine>(cy);
    EXPECT_REFUSED("entity 2v1 has \"engine\" switched off, but...Motor does not have the trait `switchable`",
                   load(schema(), now, {.unknown = &unknown}));
    now = {};
    now.drop("engine");
    EXPECT_OK(load(schema(), now));
}

TEST_P(ChangedRealm, SwitchesSurviveWhenSkippingATypeJoinsTables) {
    for (const Entity entity : {dee, ada, cy}) old.set(entity, Engine{});
    old.set(ada, Rock{}, Lit{});
    for (const Entity entity : {ada, cy}) old.switch_off<Engine>(entity);
    old.switch_off<Lit>(ada);
    weft::Schema fewer = schema();
    fewer.skip<Rock>();
    fewer.skip<Lit>();
    EXPECT_OK(load(fewer, fewer));
    EXPECT_TRUE(!world.is_on<Engine>(ada) && !world.is_on<Engine>(cy) && world.is_on<Engine>(dee));
    EXPECT_EQ(weft::hash(world, fewer), weft::hash(old, fewer));
}

TEST_P(ChangedRealm, DefaultValuesCountAgainstTheLimitOnMemory) {
    for (int i = 0; i < 100; ++i) old.link<Knows>(ada, old.spawn());
    const weft::LoadOptions frugal{.limits = {.max_memory = 300'000}};
    EXPECT_OK(load(schema(), schema(), frugal));
    EXPECT_REFUSED("max_memory", load(schema(), only<Ledger>("knows"), frugal));
}

TEST_P(ChangedRealm, RulesSeeLinksAndSwitchesAndTheValuesStillArrive) {
    old = make_world();
    std::string seen;
    const auto rule = world.validate<Banner>([&](const Banner&, const weft::World& preview) {
        seen = preview.link_data<Treaty>(ada, cy)->text + (preview.is_on<Banner>(bob) ? " on" : " off");
        return true;
    });
    EXPECT_OK(load(schema(), schema()));
    EXPECT_EQ(seen, "trade off");
    EXPECT_EQ(game::differences(old, world, schema()), "");
}

TEST_P(ChangedRealm, DataThatCannotBeCopiedIsSavedButIsInNoSnapshot) {
    old.link(ada, bob, deed_for(40));
    EXPECT_OK(load(only<Deed>("deed"), only<Deed>("deed")));
    EXPECT_EQ(acres_of(*world.link_data<Deed>(ada, bob)), 40);
    weft::Snapshot snapshot;
    EXPECT_ERROR("snapshot(): the values of the link kind...Deed cannot be copied", old.snapshot(snapshot));
}

TEST_P(ChangedRealm, AKindMadeAtRunTimeIsSavedAsOneInCpp) {
    const weft::LinkTraits traits{.many = true, .data = true};
    const weft::TypeId debt = old.define_type(
        {.name = "Loan", .link_traits = traits, .fields = {{"gold", weft::field_type<int>()}}});
    const int gold = 9;
    old.link(ada, bob, {debt, &gold});
    weft::Schema by_id;
    by_id.link(debt, "debt");
    EXPECT_OK(load(by_id, only<Debt>("debt")));
    EXPECT_EQ(world.link_data<Debt>(ada, bob)->gold, 9);
    EXPECT_EQ(weft::hash(world, only<Debt>("debt")), weft::hash(old, by_id));
    EXPECT_OK(load(by_id, by_id));
    EXPECT_EQ(game::differences(old, world, by_id), "");

    const weft::TypeId bytes = old.define_type({.name = "Blob", .size = 4, .link_traits = traits});
    EXPECT_ERROR("Blob has no description", by_id.link(bytes, "blob"));
}

INSTANTIATE_TEST_SUITE_P(Formats, ChangedRealm, testing::Bool(), game::EachFormat::name);

}  // namespace
}  // namespace realm
