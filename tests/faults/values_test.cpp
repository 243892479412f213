// Faults in edits through a `Value`, in encoding, and in reading a snapshot.

#include <map>
#include <vector>

#include <support/ordinary_types.hpp>

#include "sweep.hpp"

namespace faults {
namespace {

template <class Kind>
void sweep_an_edit() {
    EXPECT_SURVIVES(
        {.prepare = [](Rig& rig) { rig.world.set(rig.child, Cargo<Kind>{}); },
         .operate =
             [](Rig& rig) {
                 rig.world.edit(rig.child, weft::type_id<Cargo<Kind>>(), [](const weft::Value& cargo) {
                     cargo["token"]["text"].set("a text that is too long to lie in its string");
                 });
             }});
}

TEST(ValueFaults, Edit) {
    sweep_an_edit<InTable>();
    sweep_an_edit<InSparseSet>();
}

TEST(ValueFaults, ReshapeContainersAndVariants) {
    const auto reshape = [](Rig& /*rig*/) {
        std::map<int, std::vector<std::variant<int, Note>>> shelves{{1, {}}};
        const weft::Value shelf = weft::value_of(shelves).insert(2).value();
        shelf.resize(2);
        shelf[1].choose("1");
        weft::value_of(shelves).erase(1).value();
    };
    EXPECT_SURVIVES({.operate = reshape, .setups = {Setup::bare}});
}

TEST(ValueFaults, EncodeDecodeAndEachHandle) {
    using Notes = std::map<Entity, std::vector<Note>>;
    // The first use of a type makes its codec, which is kept.
    static_cast<void>(weft::encode(Notes{}));
    const auto round_trip = [](Rig& rig) {
        const std::vector<std::byte> bytes = weft::encode(Notes{{rig.parent, {Note{}}}, {rig.child, {}}});
        Notes notes = weft::decode<Notes>(bytes).value();
        weft::each_handle(notes, [&](Entity& key) { key = rig.loner; });
        weft::decode_into(weft::value_of(notes), bytes).value();
    };
    EXPECT_SURVIVES({.operate = round_trip, .setups = {Setup::bare}});
}

TEST(ValueFaults, ReadOrdinaryTypes) {
    using Both = std::pair<ordinary::Squad, std::multimap<int, std::variant<int, Note>>>;
    const std::vector<std::byte> bytes = weft::encode(Both{ordinary::full_squad({}, {}), {{1, Note{}}}});
    const auto read = [&](Rig& /*rig*/) {
        weft::decode<Both>(bytes).value();
        weft::parse_definitions<Both>(R"([{"orders": ["Move"], "seen": [null], "rank": 1}, [[1, "1"]]])")
            .value();
    };
    // The first use of a bit-field measures it, and the result is kept.
    EXPECT_SURVIVES({.prepare = read, .operate = read, .setups = {Setup::bare}});
}

TEST(ValueFaults, HashAndSaveASnapshot) {
    const auto read = [](Rig& rig) {
        static_cast<void>(weft::hash(rig.snapshot, schema()));
        static_cast<void>(weft::to_binary(rig.snapshot, schema()));
    };
    EXPECT_SURVIVES({.prepare = [](Rig& rig) { rig.world.snapshot(rig.snapshot); },
                     .operate = read,
                     .setups = {Setup::stocked}});
}

}  // namespace
}  // namespace faults
