// Faults in snapshots, saves, loads and prefabs.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <iterator>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "sweep.hpp"

namespace faults {
namespace {

// A world with every kind of state, which has outlived a rig's `child` and has more of the rest.
class StateFaults : public testing::Test {
protected:
    StateFaults() {
        weave(source_);
        world.link(source_.loner, source_.parent, Pact{});
        world.link(source_.follower, source_.loner, Lease{});
        world.set(source_.follower, Lamp<InTable>{}, Lamp<InSparseSet>{});
        world.switch_off<Lamp<InTable>>(source_.follower);
        world.switch_off<Lamp<InSparseSet>>(source_.follower);
        world.despawn(source_.child);
        world.set(source_.loner, Cargo<InTable>{}, Novel<InTable>{}, Novel<InSparseSet>{});
        world.link<Follows>(source_.loner, source_.parent);
        for (int more = 3; more > 0; --more)
            world.link<ChildOf>(world.spawn(Count<InSparseSet>{more}), source_.loner);
        source_.schedule.add(weft::stage::update, [](weft::Local<Token>, weft::EventReader<Note>,
                                                     weft::Removed<Cargo<InTable>>) {});
        source_.schedule.run(world, 1);
    }

private:
    Rig source_{Setup::stocked};

protected:
    World& world = source_.world;
};

std::uint64_t hash_of(const weft::Snapshot* snapshot) {
    if (snapshot == nullptr || snapshot->empty()) return 0;
    World copy;
    copy.restore(*snapshot);
    return weft::hash(copy, schema());
}

TEST_F(StateFaults, Snapshot) {
    EXPECT_SURVIVES({.operate = [&](Rig& rig) { world.snapshot(rig.snapshot); },
                     .observe = [](Rig& rig) { return hash_of(&rig.snapshot); },
                     .setups = {Setup::bare}});
}

TEST_F(StateFaults, Restore) {
    weft::Snapshot snapshot;
    world.snapshot(snapshot);
    EXPECT_SURVIVES({.prepare = weave, .operate = [&](Rig& rig) { rig.world.restore(snapshot); }});
}

TEST_F(StateFaults, SnapshotHashAndRestoreAnIncrementalWorld) {
    const auto prepare = [](Rig& rig) {
        weave(rig);
        rig.world.set_incremental(true);
        rig.world.snapshot(rig.snapshot);
        rig.world.set(rig.loner, Cargo<InTable>{}, Cargo<InSparseSet>{});
        rig.world.despawn(rig.child);
    };
    const auto observe = [](Rig& rig) { return hash_of(&rig.snapshot); };
    const Step hash = [](Rig& rig) { static_cast<void>(weft::hash(rig.world, schema())); };
    const Step restore = [](Rig& rig) { rig.world.restore(rig.snapshot); };
    for (const Step& operate : {hash, restore})
        EXPECT_SURVIVES(
            {.prepare = prepare, .operate = operate, .observe = observe, .setups = {Setup::bare}});
    // A snapshot that fails is left empty, so this one starts so.
    EXPECT_SURVIVES({.prepare = [&](Rig& rig) { prepare(rig), rig.snapshot = {}; },
                     .operate = [](Rig& rig) { rig.world.snapshot(rig.snapshot); },
                     .observe = observe,
                     .setups = {Setup::bare}});
}

TEST_F(StateFaults, RecordInAHistory) {
    const auto observe = [](Rig& rig) {
        std::uint64_t sum = 0;
        for (std::uint64_t tick = 0; tick <= 4; ++tick) sum = 3 * sum + hash_of(rig.history.try_get(tick));
        return sum;
    };
    const auto prepare = [](Rig& rig) {
        rig.world.snapshot(rig.snapshot);
        // Room for four and a spare, so that the next one pushes the oldest out.
        rig.history = weft::History{rig.snapshot.bytes() * 11 / 2};
        for (std::uint64_t tick = 0; tick <= 3; ++tick) rig.history.record(rig.world, tick);
    };
    for (const std::uint64_t tick : {0U, 4U}) {
        EXPECT_SURVIVES({.prepare = prepare,
                         .operate = [&](Rig& rig) { rig.history.record(rig.world, tick); },
                         .observe = observe,
                         .setups = {Setup::bare}});
    }
}

TEST_F(StateFaults, SaveHashAndDiff) {
    const auto read_only = [](const Step& operate) {
        return sweep({.operate = operate, .setups = {Setup::bare}});
    };
    const std::string text = weft::to_json(world, schema());
    const std::vector<std::byte> bytes = weft::to_binary(world, schema());
    const std::uint64_t sum = weft::hash(world, schema());
    // A writer that swallowed a failure would return less.
    EXPECT_TRUE(read_only([&](Rig& rig) {
        if (weft::to_json(world, schema()) != text) rig.world.clear();
    }));
    EXPECT_TRUE(read_only([&](Rig& rig) {
        if (weft::to_binary(world, schema()) != bytes) rig.world.clear();
    }));
    EXPECT_TRUE(read_only([&](Rig& rig) {
        if (weft::hash(world, schema()) != sum) rig.world.clear();
    }));
    EXPECT_TRUE(read_only([&](Rig& rig) {
        if (weft::diff(world, rig.world, schema(), 5).size() != 5) rig.world.clear();
    }));
}

TEST_F(StateFaults, SaveToAFile) {
    const std::filesystem::path folder = "faults-" + std::to_string(std::random_device{}());
    const std::filesystem::path path = folder / "save.weft";
    std::filesystem::create_directory(folder);
    const auto observe = [&](Rig&) {
        World loaded;
        weft::load_file(loaded, schema(), path).value();
        const auto files = std::distance(std::filesystem::directory_iterator{folder}, {});
        return weft::hash(loaded, schema()) + static_cast<std::uint64_t>(files);
    };
    EXPECT_SURVIVES({.prepare = [&](Rig&) { weft::save_file(World{}, schema(), path).value(); },
                     .operate = [&](Rig& rig) { weft::save_file(rig.world, schema(), path).value(); },
                     .observe = observe,
                     .setups = {Setup::bare}});
    std::filesystem::remove_all(folder);
}

TEST_F(StateFaults, LoadJson) {
    const std::string text = weft::to_json(world, schema());
    EXPECT_SURVIVES({.operate = [&](Rig& rig) { weft::from_json(rig.world, schema(), text).value(); },
                     .setups = {Setup::bare}});
}

TEST_F(StateFaults, LoadBinary) {
    const std::vector<std::byte> bytes = weft::to_binary(world, schema());
    EXPECT_SURVIVES({.operate = [&](Rig& rig) { weft::from_binary(rig.world, schema(), bytes).value(); },
                     .setups = {Setup::nested}});
}

TEST_F(StateFaults, MakeAPrefab) {
    EXPECT_SURVIVES({.operate = [&](Rig&) { static_cast<void>(weft::make_prefab(world, schema())); },
                     .setups = {Setup::bare}});
}

TEST_F(StateFaults, Instantiate) {
    const weft::Prefab prefab = weft::make_prefab(world, schema());
    EXPECT_SURVIVES([&](Rig& rig) { weft::instantiate(rig.world, prefab, Glow{}).value(); });
    const weft::UntypedValue glow{weft::type_id<Glow>()};
    EXPECT_SURVIVES([&](Rig& rig) { weft::instantiate_values(rig.world, prefab, {&glow, 1}).value(); });
}

TEST(ReplayFaults, CheckAStep) {
    const auto prepare = [](Rig& rig) {
        rig.schedule.add(weft::stage::fixed_update, [](Commands& commands) {
            commands.spawn(Count<InTable>{});
            reach(Site::system);
        });
        rig.schedule.present(rig.world, 0);
    };
    // A fault that was taken for a divergence would show.
    const auto check = [](Rig& rig) {
        if (weft::check_replay(rig.world, rig.schedule, schema())) rig.world.clear();
    };
    EXPECT_SURVIVES(
        {.promise = Promise::rewinds, .prepare = prepare, .operate = check, .setups = {Setup::bare}});
}

TEST(PrefabFaults, ReadAFile) {
    constexpr std::string_view file = R"({
        "crate": {"components": {"cargo": {}}, "children": [{"name": "lid", "components": {"count": {}}}],
                  "links": {"knows": ["lid"], "pact": {"lid": {}}}},
        "chest": {"extends": "crate", "components": {"sparse lamp": {}}, "switches": {"sparse lamp": false}}})";
    const auto prefabs = [](Rig& rig) -> weft::Prefabs& { return rig.app.resource<weft::Prefabs>(); };
    EXPECT_SURVIVES({.prepare = [](Rig& rig) { rig.app.set_resource(weft::Prefabs{schema()}); },
                     .operate = [&](Rig& rig) { prefabs(rig).parse(file).value(); },
                     .observe = [&](Rig& rig) { return prefabs(rig).names().size(); },
                     .setups = {Setup::bare}});
}

}  // namespace
}  // namespace faults
