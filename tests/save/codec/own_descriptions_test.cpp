// A program's own description of a standard type comes before Weft's.

#include <gtest/gtest.h>

#include "depot.hpp"

namespace {

TEST(OwnDescriptions, StillOpenTheSavesOfTheFirstReleaseAndGiveItsHash) {
    const weft::Schema schema = depot::make_schema();
    const weft::World expected = depot::make_world();
    for (const char* path : {"written-by-1.0/depot.json", "written-by-1.0/depot.weft"}) {
        weft::World world;
        weft::load_file(world, schema, path).value();
        EXPECT_TRUE(world.resource<depot::Depot>() == expected.resource<depot::Depot>()) << path;
        EXPECT_EQ(weft::hash(world, schema), 0xE83FA8BFFFBAB7CBU);
    }
}

}  // namespace
