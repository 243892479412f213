// Operations that break their promise on purpose, to show that a sweep notices.

#include "sweep.hpp"

#include <memory>
#include <string_view>
#include <vector>

#include <support/errors.hpp>

namespace faults {
namespace {

void expect_caught(std::string_view words, Promise promise, const Step& operate) {
    const testing::AssertionResult result =
        sweep({.promise = promise, .operate = operate, .setups = {Setup::bare}});
    EXPECT_FALSE(result);
    EXPECT_TRUE(support::mentions(result.message(), words));
}

TEST(Sweep, NoticesAnOperationThatIsHalfDone) {
    expect_caught("changed something", Promise::all_or_nothing, [](Rig& rig) {
        rig.world.despawn(rig.loner);
        reach(Site::rule);
    });
    expect_caught("did not finish", Promise::all_or_nothing, [](Rig& rig) {
        reach(Site::hook);
        rig.world.despawn(rig.loner);
    });
    expect_caught("was skipped", Promise::carries_on, [](Rig&) {
        reach(Site::command);
        reach(Site::command);
    });
    expect_caught("commands were applied", Promise::drops_commands, [](Rig&) {
        reach(Site::command);
        reach(Site::system);
    });
}

TEST(Sweep, NoticesALostException) {
    expect_caught("the exception was lost", Promise::rewinds,
                  [](Rig&) { weft::detail::FirstError{}.attempt([] { reach(Site::hook); }); });
}

TEST(Sweep, NoticesALeak) {
    std::vector<std::shared_ptr<void>> kept;
    kept.reserve(100);
    const auto leaking = [&](auto make) { return [&kept, make](Rig&) { kept.push_back(make()); }; };
    expect_caught("the heap's memory leaked", Promise::rewinds,
                  leaking([] { return std::make_shared<int>(); }));
    expect_caught("not destroyed", Promise::rewinds, leaking([] { return std::make_shared<Token>(); }));
    expect_caught("the resource's memory leaked", Promise::rewinds,
                  leaking([] { return std::make_shared<World>(faulty_memory()); }));
}

}  // namespace
}  // namespace faults
