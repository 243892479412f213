// Faults in `stow`, `read_parcel` and `unstow`.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "sweep.hpp"

namespace faults {
namespace {

std::vector<std::byte> stow_family(Rig& rig) {
    const Entity family[] = {rig.child, rig.loner, rig.grandchild};
    return weft::stow(rig.world, schema(), family);
}

TEST(StreamFaults, Stow) {
    // A hook's exception waits for the next loop, whose query must need no memory by then.
    const auto loop = [](Rig& rig) { rig.world.each([](Entity) {}); };
    const auto stow = [&](Rig& rig) {
        static_cast<void>(stow_family(rig));
        loop(rig);
    };
    EXPECT_SURVIVES({.prepare = [&](Rig& rig) { weave(rig), loop(rig); }, .operate = stow});
}

TEST(StreamFaults, ReadAParcel) {
    Rig source{faults::Setup::stocked};
    weave(source);
    const std::vector<std::byte> bytes = stow_family(source);
    EXPECT_SURVIVES(
        {.operate = [&](Rig&) { weft::read_parcel(schema(), bytes).value(); }, .setups = {Setup::bare}});
}

// The same parcel is tried again after a fault, so it must have kept its values.
TEST(StreamFaults, Unstow) {
    const auto prepare = [](Rig& rig) {
        weave(rig);
        rig.world.set(rig.loner, Novel<InTable>{}, Novel<InSparseSet>{});
        rig.app.set_resource(weft::read_parcel(schema(), stow_family(rig)).value());
        // The entity then returns to a table that is new.
        rig.world.set(rig.grandchild, Novel<InTable>{});
        rig.world.shrink_to_fit();
    };
    const auto unstow = [](Rig& rig) {
        weft::unstow(rig.world, std::move(rig.app.resource<weft::Parcel>())).value();
    };
    const auto observe = [](Rig& rig) { return rig.app.resource<weft::Parcel>().hash(); };
    EXPECT_SURVIVES({.prepare = prepare, .operate = unstow, .observe = observe});
}

}  // namespace
}  // namespace faults
