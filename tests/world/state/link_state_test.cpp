// Links with many targets or data, and switches: in snapshots, in the check of a flat state, and under the
// validator.

#include <memory>
#include <stdexcept>

#include <support/errors.hpp>
#include <support/link_kinds.hpp>
#include <support/memory.hpp>
#include <support/validator.hpp>
#include <weft/seams/detail/state.hpp>
#include <weft/world/private/core.hpp>

namespace link_state {

struct Lamp {
    int glow = 0;
};
struct Charm {};
struct Halo {};

/// Its copies can be counted through the pointer, and made to fail.
struct Bond {
    Bond() = default;
    explicit Bond(std::shared_ptr<bool> shared) : refuses(std::move(shared)) {}
    Bond(const Bond& other) : refuses(other.refuses) {
        if (*refuses) throw std::runtime_error{"no copies"};
    }
    Bond(Bond&&) noexcept = default;
    Bond& operator=(const Bond&) = default;
    Bond& operator=(Bond&&) noexcept = default;
    ~Bond() = default;

    std::shared_ptr<bool> refuses;
};

}  // namespace link_state

template <>
inline constexpr weft::Traits weft::traits<link_state::Lamp>{.switchable = true};
template <>
inline constexpr weft::Traits weft::traits<link_state::Charm>{.sparse = true, .switchable = true};
template <>
inline constexpr weft::Traits weft::traits<link_state::Halo>{.transient = true, .switchable = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<link_state::Bond>{
    .many = true, .symmetric = true, .data = true};

namespace link_state {
namespace {

using namespace kinds;
using namespace weft::detail;
using weft::Entity;

class LinksAndSwitches : public testing::Test {
protected:
    // The first entity owes the next twelve, in falling order. Every third lamp is off.
    LinksAndSwitches() {
        for (int i = 0; i < 200; ++i) all.push_back(world.spawn(Lamp{i}, Charm{}));
        for (std::size_t i = 12; i > 0; --i) world.link(all[0], all[i], Owes{static_cast<int>(i)});
        for (std::size_t i = 0; i < all.size(); i += 3) world.switch_off<Lamp>(all[i]);
        world.link<Ally>(all[2], all[1]);
        world.link<Needs>(all[1], all[2]);
        world.switch_off<Charm>(all[70]);
    }

    void TearDown() override { EXPECT_EQ(support::find_corruption(world), std::nullopt); }

    [[nodiscard]] testing::AssertionResult is_reported(std::string_view words) const {
        return support::mentions(support::find_corruption(world).value_or("the world is intact"), words);
    }

    template <class Spoil>
    std::string problem_after(Spoil spoil) {
        FlatState flat;
        capture(core_of(world).state(), flat);
        spoil(flat);
        return find_problem(flat).value_or("there is no problem");
    }

    support::CountingMemory memory;
    weft::World world{&memory};
    Storage& storage = core_of(world).storage;
    std::vector<Entity> all;
    weft::Snapshot snapshot;
};

TEST_F(LinksAndSwitches, ARestoreSwitchesOffExactlyWhatWasOff) {
    world.snapshot(snapshot);
    for (const Entity entity : all) {
        world.switch_off<Lamp>(entity);
        world.switch_off<Charm>(entity);
    }
    world.switch_on<Lamp>(all[3]);
    world.set(all[5], weft::Disabled{});
    world.restore(snapshot);
    for (std::size_t i = 0; i < all.size(); ++i) {
        EXPECT_EQ(world.is_on<Lamp>(all[i]), i % 3 != 0) << i;
        EXPECT_EQ(world.is_on<Charm>(all[i]), i != 70) << i;
    }
}

TEST_F(LinksAndSwitches, TheSwitchOfATransientComponentIsNotState) {
    world.set(all[0], Halo{});
    world.set(all[1], Halo{});
    world.switch_off<Halo>(all[0]);
    world.snapshot(snapshot);
    world.switch_on<Halo>(all[0]);
    world.switch_off<Halo>(all[1]);
    world.switch_off<Halo>(world.spawn(Halo{}));
    world.restore(snapshot);
    EXPECT_TRUE(world.is_on<Halo>(all[0]) && !world.is_on<Halo>(all[1]));
}

TEST_F(LinksAndSwitches, SteadyRewindsTakeNoMoreMemory) {
    const auto rewind = [&] {
        world.snapshot(snapshot);
        world.unlink<Owes>(all[0]);
        world.restore(snapshot);
    };
    rewind();
    const std::pair before{memory.allocations, snapshot.bytes()};
    for (int round = 0; round < 3; ++round) rewind();
    EXPECT_EQ(std::pair(memory.allocations, snapshot.bytes()), before);
    EXPECT_EQ(world.targets<Owes>(all[0]).front(), all[12]);
    EXPECT_EQ(world.link_data<Owes>(all[0], all[5])->gold, 5);
}

TEST_F(LinksAndSwitches, ARestoreThatRunsOutOfMemoryLeavesAnotherWorldAsItWas) {
    world.snapshot(snapshot);
    for (std::size_t allowed = 0;; ++allowed) {
        support::CountingMemory scarce;
        weft::World other{&scarce};
        const Entity only = other.spawn();
        other.link(only, only, Owes{99});
        scarce.limit = scarce.allocations + allowed;
        try {
            other.restore(snapshot);
            EXPECT_EQ(other.targets<Owes>(all[0]).size(), 12U);
            break;
        } catch (const std::bad_alloc&) {
            ASSERT_EQ(support::find_corruption(other), std::nullopt);
            ASSERT_EQ(other.link_data<Owes>(only, only)->gold, 99);
        }
    }
}

TEST_F(LinksAndSwitches, ASymmetricLinkIsCopiedOnceAndAFailedCopyChangesNothing) {
    const auto refuses = std::make_shared<bool>(false);
    world.link(all[1], all[2], Bond{refuses});
    world.link(all[3], all[3], Bond{refuses});
    world.snapshot(snapshot);
    EXPECT_EQ(refuses.use_count(), 5);
    world.unlink<Bond>(all[2]);
    *refuses = true;
    EXPECT_THROW(world.restore(snapshot), std::runtime_error);
    EXPECT_FALSE(world.linked<Bond>(all[1], all[2]));
    *refuses = false;
    world.restore(snapshot);
    EXPECT_EQ(refuses.use_count(), 5);
    EXPECT_EQ(world.link_data<Bond>(all[1], all[2]), world.link_data<Bond>(all[2], all[1]));
    *refuses = true;
    EXPECT_THROW(world.snapshot(snapshot), std::runtime_error);
    EXPECT_TRUE(snapshot.empty());
    EXPECT_EQ(refuses.use_count(), 3);
}

TEST_F(LinksAndSwitches, AFlatStateThatNoWorldCouldHaveIsFound) {
    using support::mentions;
    EXPECT_EQ(problem_after([](FlatState&) {}), "there is no problem");
    EXPECT_TRUE(mentions(problem_after([](FlatState& it) { it.links[0].values.push(Owes{}); }),
                         "Owes are not as many as its links"));
    EXPECT_TRUE(
        mentions(problem_after([](FlatState& it) { std::swap(it.links[1].pairs, it.links[1].target_order); }),
                 "Ally...has no place there"));
    EXPECT_TRUE(mentions(problem_after([](FlatState& it) { it.switches[0].type = type_info<weft::Name>; }),
                         "Name are missing, or it is not switchable"));
    EXPECT_TRUE(mentions(problem_after([](FlatState& it) { it.switches[0].type = it.switches[1].type; }),
                         "switches of a component are listed twice"));
    EXPECT_TRUE(mentions(problem_after([&](FlatState& it) {
                             for (FlatSwitches& switches : it.switches) switches.entities.push(all[0]);
                         }),
                         "0v1 has...Lamp switched off twice"));
}

TEST_F(LinksAndSwitches, TheValidatorFindsBrokenLinks) {
    const auto plant = [&](LinkKind kind, std::uint32_t source, std::uint32_t target,
                           std::string_view words) {
        LinkStore& links = storage.links[kind];
        links.make_room(source, target);
        LinkGraph& graph = *links.graph();
        const std::uint32_t link = graph.link(source, target);
        EXPECT_TRUE(is_reported(words));
        graph.unlink(link);
    };
    plant(link_kind<Ally>, 1, 500, "a dead end...Ally");
    plant(link_kind<Ally>, 1, 2, "linked twice...Ally");
    plant(link_kind<Owes>, 0, 20, "the count of links is wrong...Owes");

    LinkStore& needs = storage.links[link_kind<Needs>];
    needs.make_room(2, 1);
    needs.link(2, 1);
    EXPECT_TRUE(is_reported("form a cycle...Needs"));
    needs.unlink(needs.find(2U, 1U));
}

TEST_F(LinksAndSwitches, TheValidatorFindsBrokenSwitches) {
    Store& lamps = storage.store(*type_info<Lamp>);
    {
        const Override miscounted{lamps.switched_off, lamps.switched_off + 1};
        EXPECT_TRUE(is_reported("switched off is wrong...Lamp"));
    }
    world.despawn(all.back());
    const Column& column = *lamps.column_in(1);
    column.set_off(all.size() - 1, true);
    EXPECT_TRUE(is_reported("a row past the last is switched off...Lamp"));
    column.set_off(all.size() - 1, false);
}

}  // namespace
}  // namespace link_state
