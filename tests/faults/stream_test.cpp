// Faults in `stow`, `read_parcel` and `unstow`, and in a `Packer`.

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

std::vector<Entity> everyone(const Rig& rig) {
    return {rig.parent, rig.child, rig.grandchild, rig.follower, rig.loner};
}

TEST(StreamFaults, PackAndRemove) {
    const auto send_off = [](Rig& rig) {
        weft::Packer packer{schema()};
        packer.pack(rig.world, everyone(rig)).value();
        packer.remove(rig.world, everyone(rig)).value();
    };
    EXPECT_SURVIVES({.prepare = weave, .operate = send_off, .setups = {Setup::nested}});
}

TEST(StreamFaults, HashPackAndRemoveCopies) {
    const auto send_off = [](Rig& rig) {
        weft::Packer packer{schema()};
        static_cast<void>(packer.hash(rig.world, rig.child));
        static_cast<void>(packer.pack_copies(rig.world, everyone(rig), packer.component_types()));
        packer.remove_copies(rig.world, everyone(rig)).value();
    };
    EXPECT_SURVIVES({.operate = send_off, .setups = {Setup::stocked}});
}

TEST(StreamFaults, UnpackEntitiesAndCopies) {
    Rig source{faults::Setup::stocked};
    weave(source);
    const std::vector<Entity> originals{source.child, source.parent, source.grandchild};
    const std::vector<weft::TypeId> types{weft::type_id<Cargo<InTable>>(),
                                          weft::type_id<Lamp<InSparseSet>>()};
    const std::vector<std::byte> bytes = weft::Packer{schema()}.pack(source.world, everyone(source)).value();
    const std::vector<std::byte> copied = weft::Packer{schema()}.pack_copies(source.world, originals, types);

    const auto unpack = [&](Rig& rig) { weft::Packer{schema()}.unpack(rig.world, bytes).value(); };
    EXPECT_SURVIVES({.operate = unpack, .setups = {Setup::bare}});
    const auto renew = [&](Rig& rig) {
        std::vector<Entity> copies{rig.child, rig.loner, Entity{}};
        weft::Packer{schema()}.unpack_copies(rig.world, copied, copies).value();
    };
    EXPECT_SURVIVES({.promise = Promise::rewinds, .operate = renew, .setups = {Setup::nested}});
}

}  // namespace
}  // namespace faults
