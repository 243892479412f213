// What a global object may do in its destructor, which runs after those of any static that was made in main.

#include <cstdlib>
#include <iostream>

#include <support/errors.hpp>
#include <weft/save.hpp>
#include <weft/weft.hpp>

namespace {

struct Score {
    int points = 0;
};
WEFT_FIELDS(Score, points);

/// Uses every part of the module, and says what came of it.
[[maybe_unused]] void use_everything() {
    weft::Schema schema;
    schema.component<Score>("score");
    weft::Prefabs prefabs{schema};
    prefabs.parse(R"({"hero": {"components": {"score": {"points": 2}}}})").value();
    weft::World world;
    weft::instantiate(world, prefabs.get("hero")).value();
    weft::World from_text;
    weft::World from_bytes;
    weft::from_json(from_text, schema, weft::to_json(world, schema)).value();
    weft::from_binary(from_bytes, schema, weft::to_binary(world, schema)).value();
    std::cerr << "differences " << weft::diff(from_text, from_bytes, schema).size() << ", same hash "
              << (weft::hash(world, schema) == weft::hash(from_bytes, schema)) << ", threads "
              << weft::serial_executor().thread_count() << ", "
              << weft::from_json(world, schema, "").error().message << '\n';
}

// It is alone in its program, so that no other test has made Weft's statics before the handler is set.
TEST(AfterMain, SavesLoadsHashesPrefabsAndErrorsStillWork) {
#if GTEST_HAS_DEATH_TEST
    const auto play = [] {
        std::atexit([] {
            std::cerr << "after main: ";
            use_everything();
        });
        use_everything();
        std::exit(0);
    };
    EXPECT_EXIT(play(), testing::ExitedWithCode(0),
                "after main: differences 0, same hash 1, threads 1, it is empty");
#else
    GTEST_SKIP() << "This platform cannot start another process.";
#endif
}

}  // namespace
