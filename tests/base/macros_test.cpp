// Weft's headers come after those of libraries that make macros of ordinary words.

#include <gtest/gtest.h>

// NOLINTBEGIN(readability-identifier-naming)
// As Qt defines them.
#define slots
#define signals public
#define emit
#define foreach for
#define forever for (;;)
// As Unreal Engine and Apple's AssertMacros.h do.
#define check(...) foreign_macro
#define verify(...) foreign_macro
#define ensure(...) foreign_macro
#define require(...) foreign_macro
// As windows.h does.
#define near
#define far
#define small char
#define interface struct
// As Xlib does.
#define None 0L
#define Status int
#define Bool int
#define Success 0
// NOLINTEND(readability-identifier-naming)

#include <weft/inspect.hpp>
#include <weft/media.hpp>
#include <weft/save.hpp>
#include <weft/space.hpp>
#include <weft/weft.hpp>

namespace {

struct Clicked {
    int times = 0;
};
WEFT_FIELDS(Clicked, times);

// It compiles only if the macros are still there.
class Button {
signals:
    void clicked(weft::World& world) const { world.trigger(Clicked{times}); }

public slots:
    void press(weft::World& world) const { emit clicked(world); }
    int times = 2;
};

TEST(ForeignMacros, BreakNoHeaderAndAreStillDefinedAfterwards) {
    weft::World world;
    int clicks = 0;
    world.connect<Clicked>([&](const Clicked& clicked) { clicks += clicked.times; }).detach();
    Button{}.press(world);
    weft::Commands commands;
    commands.trigger(Clicked{3});
    commands.apply(world);
    EXPECT_EQ(clicks, 5);
}

}  // namespace
