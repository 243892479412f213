// Faults in the direct calls of a world.

#include <array>
#include <cstddef>
#include <cstdint>
#include <new>
#include <tuple>

#include <support/errors.hpp>
#include <support/validator.hpp>

#include <weft/storage/memory/private/mapping.hpp>

#include <weft/world/event_record.hpp>

#include "sweep.hpp"

namespace {

// Sixteen fill a huge page.
struct Slab {
    std::array<char, 1U << 17U> bytes{};
};

}  // namespace

// Tracked, so that memory for its marks is asked for after its values have moved.
template <>
inline constexpr weft::Traits weft::traits<Slab>{.tracked = true, .transient = true};

namespace faults {
namespace {

STORAGE_SUITE(ComponentFaults);

TYPED_TEST(ComponentFaults, Spawn) {
    EXPECT_SURVIVES([](Rig& rig) { rig.world.spawn(Count<TypeParam>{}); });
    EXPECT_SURVIVES([](Rig& rig) {
        rig.world.spawn(Cargo<TypeParam>{}, Novel<TypeParam>{}, weft::Name{"a name that needs memory"});
    });
}

TYPED_TEST(ComponentFaults, SpawnMany) {
    EXPECT_SURVIVES([](Rig& rig) {
        rig.world.spawn_many(3, [](std::size_t) { return std::tuple{Cargo<TypeParam>{}, Novel<InTable>{}}; });
    });
    // Into a table that has rows, and so must grow while they stay in place.
    EXPECT_SURVIVES({.prepare = [](Rig& rig) { rig.world.set(rig.loner, Cargo<TypeParam>{}); },
                     .operate =
                         [](Rig& rig) {
                             rig.world.spawn_many(4, [&](std::size_t) {
                                 return std::tuple{rig.world.get<const Cargo<TypeParam>>(rig.loner)};
                             });
                         }});
}

TYPED_TEST(ComponentFaults, Set) {
    EXPECT_SURVIVES([](Rig& rig) { rig.world.set(rig.loner, Count<TypeParam>{}); });
    EXPECT_SURVIVES([](Rig& rig) {
        rig.world.set(rig.child, Cargo<TypeParam>{Token{'s'}}, Novel<TypeParam>{},
                      weft::Name{"a name that needs memory"});
    });
}

TYPED_TEST(ComponentFaults, SetWithoutTheType) {
    constexpr weft::TypeId type = weft::type_id<Cargo<TypeParam>>();
    const Cargo<TypeParam> original{Token{'o'}};
    EXPECT_SURVIVES([&](Rig& rig) { rig.world.set_copy(rig.loner, type, &original); });
    EXPECT_SURVIVES([&](Rig& rig) { rig.world.set_copy(rig.child, type); });
}

TYPED_TEST(ComponentFaults, Remove) {
    EXPECT_SURVIVES([](Rig& rig) { rig.world.remove<Count<InTable>>(rig.child); });
    EXPECT_SURVIVES(
        [](Rig& rig) { rig.world.remove<Cargo<TypeParam>, Count<TypeParam>, weft::Name>(rig.child); });
}

TYPED_TEST(ComponentFaults, Reserve) {
    EXPECT_SURVIVES([](Rig& rig) { rig.world.reserve<Cargo<TypeParam>, Novel<TypeParam>>(50); });
}

// Whole tables move where nothing is watched, and single entities elsewhere.
TYPED_TEST(ComponentFaults, ChangeEveryMatch) {
    const auto expect_carries_on = [](const Step& operate) {
        EXPECT_SURVIVES(
            {.promise = Promise::carries_on, .operate = operate, .setups = {Setup::stocked, Setup::hooked}});
    };
    const auto counted = [](Rig& rig) { return rig.world.query<weft::With<Count<TypeParam>>>(); };
    const auto uncounted = [](Rig& rig) { return rig.world.query<weft::Without<Count<TypeParam>>>(); };
    expect_carries_on([&](Rig& rig) { rig.world.set_all(counted(rig), Novel<TypeParam>{}); });
    expect_carries_on([&](Rig& rig) { rig.world.set_all(uncounted(rig), Cargo<TypeParam>{}); });
    expect_carries_on([&](Rig& rig) { rig.world.remove_all<Count<InTable>>(counted(rig)); });
    expect_carries_on([&](Rig& rig) { rig.world.remove_all<Cargo<TypeParam>>(counted(rig)); });
    expect_carries_on([&](Rig& rig) { rig.world.despawn_all(uncounted(rig)); });
    expect_carries_on([&](Rig& rig) {
        rig.world.despawn_all(rig.world.query<weft::With<Count<TypeParam>>, weft::Without<weft::Name>>());
    });
}

TEST(EntityFaults, GrowAnArrayThatIsMappedFromTheSystem) {
    const auto prepare = [](Rig& rig) {
        rig.world = World{};
        for (char letter = 'a'; letter < 'a' + 16; ++letter)
            rig.world.get<Slab>(rig.world.spawn(Slab{})).bytes.back() = letter;
    };
    const auto observe = [](Rig& rig) {
        std::uint64_t sum = 0;
        rig.world.query<const Slab>().each(
            [&](const Slab& slab) { sum = 3 * sum + static_cast<std::uint64_t>(slab.bytes.back()); });
        return sum;
    };
    EXPECT_SURVIVES({.prepare = prepare,
                     .operate = [](Rig& rig) { rig.world.spawn(Slab{}); },
                     .observe = observe,
                     .setups = {Setup::bare}});
}

#if defined(__linux__) && defined(__LP64__)
TEST(EntityFaults, TheSystemRefusesAMapping) {
    struct Vast {
        std::array<char, 1U << 30U> bytes;
    };
    // More than an address space holds, whatever the system's policy on overcommitting.
    constexpr std::size_t bytes = sizeof(Vast) << 20U;
    EXPECT_THROW(static_cast<void>(weft::detail::map_array(bytes)), std::bad_alloc);
    // Under LeakSanitizer a world maps nothing, and the heap aborts where it cannot allocate.
    if (!weft::detail::should_map(*std::pmr::new_delete_resource(), bytes, 1)) return;
    World world;
    EXPECT_THROW(world.reserve<Vast>(1U << 20U), std::bad_alloc);
    EXPECT_EQ(support::find_corruption(world), std::nullopt);
}
#endif

TEST(EntityFaults, DespawnWithACascade) {
    EXPECT_SURVIVES([](Rig& rig) { rig.world.despawn(rig.parent); });
}

TEST(EntityFaults, Clone) {
    EXPECT_SURVIVES([](Rig& rig) { rig.world.clone(rig.child); });
}

TEST(EntityFaults, Clear) {
    EXPECT_SURVIVES([](Rig& rig) { rig.world.clear(); });
}

TEST(EntityFaults, ShrinkToFit) {
    EXPECT_SURVIVES({.prepare = [](Rig& rig) { rig.world.despawn(rig.grandchild); },
                     .operate = [](Rig& rig) { rig.world.shrink_to_fit(); }});
}

TEST(EntityFaults, MakingAndTearingDownAWorld) {
    EXPECT_SURVIVES({.promise = Promise::tears_down,
                     .operate = [](Rig& rig) { rig.world = World{faulty_memory()}; },
                     .setups = {Setup::bare, Setup::hooked}});
}

TEST(EntityFaults, ManyHooksAtOnce) {
    const auto crowd = [](Rig& rig) {
        for (int hooks = 30; hooks > 0; --hooks) {
            rig.world.on_add<Novel<InTable>>([](Entity, Novel<InTable>&) { reach(Site::hook); }).detach();
            rig.world.on_remove<Glow>([](Entity, Glow&) { reach(Site::hook); }).detach();
        }
    };
    for (const Step& operate : {Step{[](Rig& rig) { rig.world.spawn(Novel<InTable>{}); }},
                                Step{[](Rig& rig) { rig.world.despawn(rig.child); }}}) {
        EXPECT_SURVIVES({.prepare = crowd, .operate = operate, .setups = {Setup::nested}});
    }
}

TEST(LinkFaults, LinkRelinkAndUnlink) {
    EXPECT_SURVIVES([](Rig& rig) { rig.world.link<ChildOf>(rig.loner, rig.parent); });
    EXPECT_SURVIVES([](Rig& rig) { rig.world.link<Follows>(rig.follower, rig.loner); });
    EXPECT_SURVIVES([](Rig& rig) { rig.world.unlink<ChildOf>(rig.child); });
}

TEST(LinkFaults, MoveASubtreeToTheEndOfADeepChain) {
    Entity end;
    const auto prepare = [&](Rig& rig) {
        rig.world.link<ChildOf>(rig.child, rig.parent);
        end = rig.loner;
        for (int i = 0; i < 70; ++i) {
            const Entity next = rig.world.spawn();
            rig.world.link<ChildOf>(next, std::exchange(end, next));
        }
    };
    EXPECT_SURVIVES({.prepare = prepare,
                     .operate = [&](Rig& rig) { rig.world.link<ChildOf>(rig.parent, end); },
                     .setups = {Setup::bare}});
}

TEST(NameFaults, Find) {
    const auto find = [](Rig& rig) { return rig.world.find("the first child of the parent").bits(); };
    EXPECT_SURVIVES(find);
    EXPECT_SURVIVES(
        {.operate = [](Rig& rig) { rig.world.set(rig.parent, weft::Name{"the first child of the parent"}); },
         .observe = find});
}

TEST(ResourceFaults, AddAndReplace) {
    EXPECT_SURVIVES([](Rig& rig) { rig.world.set_resource(Note{Token{'r'}}); });
    EXPECT_SURVIVES({.operate = [](Rig& rig) { rig.app.set_resource(Glow{}); },
                     .observe = [](Rig& rig) { return rig.world.try_resource<Glow>() != nullptr; }});
}

TEST(EventFaults, Send) {
    EXPECT_SURVIVES([](Rig& rig) { rig.world.send(Note{Token{'e'}}); });
}

TEST(EventFaults, CaptureAndPresent) {
    const weft::TypeId type = weft::type_id<Note>();
    EXPECT_SURVIVES({.promise = Promise::rewinds, .operate = [&](Rig& rig) {
                         weft::EventRecord{}.capture(rig.world, [&] { rig.world.send(Note{Token{'e'}}); },
                                                     {&type, 1});
                     }});
    EXPECT_SURVIVES({.prepare = [](Rig& rig) { rig.world.send(Note{Token{'w'}}); },
                     .operate =
                         [&](Rig& rig) {
                             const Note note{Token{'e'}};
                             weft::EventRecord::present(rig.world, type,
                                                        std::array<const void*, 2>{&note, &note});
                         }});
}

TEST(SignalFaults, Emit) {
    EXPECT_SURVIVES([](Rig& rig) { rig.world.emit(Note{}); });
}

TEST(HookFaults, Connect) {
    const auto connect = [](Rig& rig) {
        const auto hook = [token = Token{}](Entity entity, Novel<InTable>&, Commands& commands,
                                            weft::Query<Cargo<InTable>>, weft::Links<Follows>,
                                            weft::EventWriter<Note>) { commands.despawn(entity); };
        rig.world.on_add<Novel<InTable>>(hook).detach();
    };
    const auto is_connected = [](Rig& rig) {
        rig.world.snapshot(rig.snapshot);
        const bool died = !rig.world.alive(rig.world.spawn(Novel<InTable>{}));
        rig.world.restore(rig.snapshot);
        return died;
    };
    EXPECT_SURVIVES({.operate = connect, .observe = is_connected});
}

TEST(HookFaults, ASpawnWhoseHooksWouldNestTooDeeplyDoesNotHappen) {
    World world;
    std::size_t announced = 0;
    world.on_add<weft::Name>([&](Entity, const weft::Name&) { ++announced; }).detach();
    const auto dive = [](const Note& note, World& own) {
        own.spawn(weft::Name{"diver"});
        own.emit(note);
    };
    world.connect<Note>(dive).detach();
    EXPECT_EQ(world.find("diver"), Entity{});
    EXPECT_ERROR("nested 200 deep", world.emit(Note{}));
    EXPECT_EQ(world.size(), announced);
    EXPECT_EQ(support::find_corruption(world), std::nullopt);
}

TEST(TypeFaults, Define) {
    EXPECT_SURVIVES(
        {.operate = [](Rig& rig) { rig.world.define_type({"a type that was made at run time", 8, 8, {}}); },
         .observe = [](Rig& rig) { return bool{rig.world.find_type("a type that was made at run time")}; }});
}

}  // namespace
}  // namespace faults
