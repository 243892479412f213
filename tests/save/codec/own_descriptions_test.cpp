// A program's own description of a standard type comes before Weft's.

#include <gtest/gtest.h>

#include <weft/save/io/private/files.hpp>

#include <support/sealed.hpp>

#include "depot.hpp"

namespace {

TEST(OwnDescriptions, StillOpenTheSavesOfTheFirstRelease) {
    const weft::Schema schema = depot::make_schema();
    const weft::World expected = depot::make_world();
    for (const char* path : {"written-by-1.0/depot.json", "written-by-1.0/depot.weft"}) {
        weft::World world;
        weft::load_file(world, schema, path).value();
        EXPECT_TRUE(world.resource<depot::Depot>() == expected.resource<depot::Depot>()) << path;
        EXPECT_EQ(weft::hash(world, schema), 0x7D4D255D696C938AU);
    }
}

TEST(Format1, HasNoCodeForASet) {
    using namespace weft::detail::saving;
    std::string save = read_file("written-by-1.0/depot.weft", {}).value();
    // The form of the first field, a vector, follows the name and the index of the last.
    char& code = save[save.find("lamps") + 6];
    ASSERT_EQ(code, static_cast<char>(Code::vector));
    code = static_cast<char>(Code::set);
    weft::World world;
    const weft::Result<> loaded =
        weft::from_binary(world, depot::make_schema(), bytes_of(support::sealed(save)));
    ASSERT_FALSE(loaded);
    EXPECT_EQ(loaded.error().message, "it is not a valid save: its types are malformed.");
}

}  // namespace
