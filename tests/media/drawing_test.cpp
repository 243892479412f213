#include <cmath>
#include <filesystem>
#include <fstream>
#include <string>

#include <imgui.h>

#include "media/screen.hpp"
#include "support/errors.hpp"
#include "support/memory_cap.hpp"

#ifdef WEFT_TEST_WITH_SAVE
#include <weft/save.hpp>
#endif

namespace weft::media {
namespace {

using space::Transform;
using space::Vec2;
using support::mentions;

constexpr Color red{255, 0, 0};
constexpr Color green{0, 255, 0};
constexpr Color blue{0, 0, 255};
constexpr Color white{};
constexpr Color magenta{255, 0, 255};

/// Red and green above blue and white, each 10 pixels wide.
Image quarters() {
    Image image(20, 20);
    for (int y = 0; y < 20; ++y) {
        for (int x = 0; x < 20; ++x)
            image.at(x, y) = y < 10 ? (x < 10 ? red : green) : (x < 10 ? blue : white);
    }
    return image;
}

class Drawing : public Screen {
protected:
    Drawing() { assets().put("quarters", quarters()); }

    Assets& assets() { return app.resource<Assets>(); }

    Entity square(Color tint, Vec2 at = {}, int layer = 0) {
        return world.spawn(Transform{at}, Sprite{.size = {10, 10}, .tint = tint, .layer = layer});
    }

    Image picture(double seconds = step) {
        frame(seconds).value();
        return *window.capture();
    }

    /// The middle of what is drawn on the middle row, in world units.
    float middle(double seconds) {
        const Image image = picture(seconds);
        int first = 0;
        int last = 99;
        while (image.at(first, 50) == black) ++first;
        while (image.at(last, 50) == black) --last;
        return static_cast<float>(first + last + 1) / 2 - 50;
    }
};

TEST_F(Drawing, ASpriteCoversExactlyItsRectangle) {
    square(red, {10, -20});
    Image expected(100, 100, black);
    for (int i = 0; i < 100; ++i) expected.at(55 + i % 10, 25 + i / 10) = red;
    EXPECT_TRUE(picture() == expected);
}

TEST_F(Drawing, HigherLayersCoverLowerOnesWhateverTheirAgeOrImage) {
    square(green, {4, 0}, 70'000);
    world.spawn(Transform{}, Sprite{.image = "quarters", .tint = red, .layer = -1});
    square(blue, {0, -4}, 0);
    const Image image = picture();
    EXPECT_EQ(image.at(52, 47), green);
    EXPECT_EQ(image.at(47, 47), blue);
    EXPECT_EQ(image.at(42, 42), red);
}

TEST_F(Drawing, WithinALayerTheOrderSurvivesChangesOfComponents) {
    const Entity under = square(red);
    square(green);
    EXPECT_EQ(picture().at(50, 50), green);
    world.set(under, space::Motion{});
    EXPECT_EQ(picture().at(50, 50), green);
}

TEST_F(Drawing, MoreSpritesThanOneBatchAreAllDrawn) {
    for (int y = -50; y < 0; ++y) {
        for (int x = -50; x < 50; ++x) {
            world.spawn(Transform{{static_cast<float>(x), static_cast<float>(2 * y + 50)}},
                        Sprite{.size = {1, 2}, .tint = red, .origin = {}});
        }
    }
    EXPECT_TRUE(picture() == Image(100, 100, red));
}

TEST_F(Drawing, TintMultipliesAndAlphaBlends) {
    world.spawn(Transform{}, Sprite{.image = "quarters", .tint = {255, 0, 128}});
    square(blue, {30, 0});
    square({255, 0, 0, 128}, {30, 0}, 1);
    const Image image = picture();
    EXPECT_EQ(image.at(45, 45), red);
    EXPECT_EQ(image.at(55, 45), black);
    EXPECT_EQ(image.at(55, 55), (Color{255, 0, 128}));
    EXPECT_NEAR(image.at(80, 50).r, 128, 2);
    EXPECT_NEAR(image.at(80, 50).b, 127, 2);
}

TEST_F(Drawing, TheSourcePicksAPartAndTheOriginPlacesIt) {
    world.spawn(Transform{}, Sprite{.image = "quarters", .source = {10, 0, 10, 10}, .origin = {1, 0}});
    const Image image = picture();
    EXPECT_EQ(image.at(40, 50), green);
    EXPECT_EQ(image.at(49, 59), green);
    EXPECT_EQ(image.at(50, 55), black);
    EXPECT_EQ(image.at(45, 49), black);
}

TEST_F(Drawing, RotationIsClockwiseAndANegativeScaleFlips) {
    world.spawn(Transform{{-25, 0}, space::pi / 2}, Sprite{"quarters"});
    world.spawn(Transform{{25, 0}, 0, {-2, 1}}, Sprite{"quarters"});
    const Image image = picture();
    EXPECT_EQ(image.at(30, 45), red);
    EXPECT_EQ(image.at(20, 45), blue);
    EXPECT_EQ(image.at(90, 45), red);
    EXPECT_EQ(image.at(60, 45), green);
}

TEST_F(Drawing, TheCameraMovesZoomsAndTurnsThePicture) {
    square(red, {1010, 500});
    camera().position = {1000, 500};
    camera().zoom = 2;
    Image image = picture();
    EXPECT_EQ(image.at(60, 40), red);
    EXPECT_EQ(image.at(79, 59), red);
    EXPECT_EQ(image.at(59, 50), black);

    camera().rotation = space::pi / 2;
    image = picture();
    EXPECT_EQ(image.at(50, 30), red);
    EXPECT_EQ(image.at(70, 50), black);
    EXPECT_LT(distance(camera().to_screen({1010, 500}), {50, 30}), 1e-3F);
    EXPECT_LT(distance(camera().to_world({50, 30}), {1010, 500}), 1e-3F);
}

TEST_F(Drawing, TheCameraFollowsAChildToWhereItIsShown) {
    camera().follow = square(red, {5, 0});
    world.link<ChildOf>(camera().follow, world.spawn(Transform{{700, 700}}));
    EXPECT_EQ(middle(step), 0);
    EXPECT_EQ(camera().position, (Vec2{705, 700}));
}

TEST_F(Drawing, CullingKeepsWhatReachesInAndDropsWhatIsHiddenOrLost) {
    world.spawn(Transform{{-500, 0}}, Sprite{.size = {460, 10}, .tint = red, .origin = {0, 0.5F}});
    world.spawn(Transform{{0, 500}, space::pi / 2}, Sprite{.size = {920, 10}, .tint = green});
    world.set(square(blue), Disabled{});
    square(blue, {std::nanf(""), 0});
    square(blue, {3e38F, 0});
    const Image image = picture();
    EXPECT_EQ(image.at(5, 50), red);
    EXPECT_EQ(image.at(50, 95), green);
    EXPECT_EQ(image.at(50, 50), black);
}

TEST_F(Drawing, ABackdropFarLargerThanTheWindowFillsIt) {
    world.spawn(Transform{}, Sprite{.size = {1e6F, 1e6F}, .tint = red});
    EXPECT_TRUE(picture() == Image(100, 100, red));
    world.spawn(Transform{},
                Sprite{.image = "quarters", .size = {2e5F, 2e5F}, .layer = 1, .origin = {0.9F, 0.1F}});
    EXPECT_TRUE(picture() == Image(100, 100, green));
    world.spawn(Transform{{}, 1}, Sprite{.size = {1e6F, 1e6F}, .tint = blue, .layer = 2});
    EXPECT_TRUE(picture() == Image(100, 100, blue));
}

TEST_F(Drawing, SpritesGlideBetweenStepsEvenIfALateStageMovesThem) {
    square(red);
    scene.schedule.add(Stage::after(space::physics, "late"), [](Transform& at) { at.position.x += 8; });
    EXPECT_EQ(middle(step * 1.25), 2);
    EXPECT_EQ(middle(step * 0.5), 6);
    EXPECT_EQ(middle(step * 2.5), 26);
}

TEST_F(Drawing, ATeleportOrAMoveOutsideAStepIsShownAtOnce) {
    const Entity jumper = square(red);
    scene.schedule.add(stage::fixed_update, [](Entity entity, Transform& at, Res<Poses> poses) {
        at.position.x = 30;
        poses->snap(entity);
    });
    EXPECT_EQ(middle(step * 1.25), 30);
    world.get<Transform>(jumper).position.x = -30;
    EXPECT_EQ(middle(0), -30);
}

TEST_F(Drawing, AHostCanPauseStepAndRewindWhileDrawing) {
    world.set(square(red), space::Motion{{600, 0}});
    space::install(scene);
    const auto red_at = [&](int x) {
        window.begin_frame();
        app.present(step);
        window.end_frame().value();
        return window.capture()->at(50 + x, 50) == red;
    };
    Snapshot start;
    world.snapshot(start);
    for (int i = 0; i < 3; ++i) scene.schedule.step(world);
    EXPECT_TRUE(red_at(30));
    EXPECT_TRUE(red_at(30));
    world.restore(start);
    EXPECT_TRUE(red_at(0));
}

TEST_F(Drawing, TheCanvasTakesLooseSpritesAndOtherWorldsForOneFrame) {
    World particles;
    particles.spawn(Transform{{-20, 0}}, Sprite{.size = {4, 4}, .tint = green});
    const System extras = scene.schedule.add(stage::render, [&](Res<Canvas> canvas) {
        canvas->draw({.size = {4, 4}, .tint = red}, {{20, 0}});
        canvas->draw(particles);
    });
    const Image image = picture();
    EXPECT_EQ(image.at(70, 50), red);
    EXPECT_EQ(image.at(30, 50), green);
    extras.disable();
    EXPECT_TRUE(picture() == Image(100, 100, black));
}

TEST_F(Drawing, DearImGuiIsDrawnOnTopClippedAndMayShowAssets) {
    square(red, {}, 1000);
    scene.schedule.add(stage::render_ui, [] {
        ImDrawList& list = *ImGui::GetForegroundDrawList();
        list.AddImage(AssetName("quarters").ui_texture<ImTextureID>(), {0, 0}, {20, 20});
        list.PushClipRect({50, 0}, {100, 100});
        list.AddRectFilled({40, 40}, {60, 60}, IM_COL32(0, 0, 255, 255));
        list.PopClipRect();
    });
    const Image image = picture();
    EXPECT_EQ(image.at(48, 50), red);
    EXPECT_EQ(image.at(52, 50), blue);
    EXPECT_EQ(image.at(15, 5), green);
}

TEST_F(Drawing, EachFrameShowsTheSceneThatRanInIt) {
    square(red);
    Scene& next = app.scene("next");
    install(next);
    next.world.resource<Camera>().background = green;
    EXPECT_EQ(picture().at(50, 50), red);
    app.switch_scene("next");
    app.remove_scene("test");
    EXPECT_EQ(picture().at(50, 50), green);

    install(app.scene("last"));
    app.scene("last").world.resource<Camera>().background = blue;
    app.switch_scene("last");
    EXPECT_EQ(picture().at(50, 50), blue);

    app.scene("last").schedule.add(stage::update, [&] { app.switch_scene("next"); });
    EXPECT_EQ(picture().at(50, 50), blue);
    EXPECT_EQ(picture().at(50, 50), green);
}

TEST_F(Drawing, AMissingImageIsReportedOnceAndDrawnInMagentaUntilItArrives) {
    world.spawn(Transform{}, Sprite{"no/such.png"});
    EXPECT_TRUE(mentions(frame().error().message, "Cannot load 'no/such.png': No such file"));
    EXPECT_EQ(picture().at(50, 50), magenta);
    assets().put("no/such.png", Image(8, 8, green));
    EXPECT_EQ(picture().at(50, 50), green);
    assets().put("no/such.png", Image(8, 8, blue));
    EXPECT_EQ(picture().at(50, 50), blue);
}

TEST_F(Drawing, MisuseOfTheWindowIsNamed) {
    EXPECT_ERROR("capture() needs a finished frame", window.capture());
    EXPECT_ERROR("end_frame()...no begin_frame()", window.end_frame());
    EXPECT_TRUE(mentions(Window::open(app).error().message, "another is open"));
}

#ifdef WEFT_TEST_WITH_SAVE
TEST_F(Drawing, ALoadedWorldLooksTheSame) {
    Schema schema;
    space::describe(schema);
    media::describe(schema);
    world.spawn(Transform{{3, 4}, 1},
                Sprite{"quarters", {40, 30}, {200, 100, 50}, 2, {1, 2, 15, 16}, {0.2F, 0}});
    const Image before = picture();
    const std::string text = to_json(world, schema);
    EXPECT_TRUE(mentions(text, "\"quarters\""));
    world.clear();
    from_json(world, schema, text).value();
    EXPECT_TRUE(picture() == before);
}
#endif

/// An empty folder of the test's own.
class Files : public testing::Test {
protected:
    Files() { std::filesystem::create_directory(folder); }
    ~Files() override { std::filesystem::remove_all(folder); }

    void write(const std::string& name, const std::string& bytes) const {
        std::ofstream(folder + "/" + name, std::ios::binary) << bytes;
    }
    std::string image_error(AssetName name) { return assets.load<Image>(name).error().message; }

    const std::string folder = testing::UnitTest::GetInstance()->current_test_info()->name();
    Assets assets{folder};
};

TEST_F(Files, APngComesBackAsItWasSaved) {
    Image image = quarters();
    image.at(3, 4) = {1, 2, 3, 4};
    save_png(image, folder + "/grün 100%.png").value();
    EXPECT_TRUE(**assets.load<Image>("grün 100%.png") == image);
    EXPECT_TRUE(
        mentions(save_png(image, folder + "/no/x.png").error().message, "Cannot write '.../no/x.png'"));
}

TEST_F(Files, ADamagedImageIsAnErrorThatNamesIt) {
    write("empty.png", "");
    write("text.png", "not an image at all");
    save_png(quarters(), folder + "/cut.png").value();
    std::filesystem::resize_file(folder + "/cut.png", 60);
    write("huge.png", std::string("\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\1\0\0\0\1\0\0", 24));
    EXPECT_TRUE(mentions(image_error("empty.png"), "/empty.png': it is empty"));
    EXPECT_TRUE(mentions(image_error("text.png"), "/text.png': it is damaged"));
    EXPECT_TRUE(mentions(image_error("cut.png"), "/cut.png': it is damaged"));
    EXPECT_TRUE(mentions(image_error("huge.png"), "/huge.png'...65536 x 65536...limit"));
    EXPECT_TRUE(mentions(image_error("."), "directory"));
}

#ifdef __linux__
TEST_F(Files, OneOverAGibibyteIsNotRead) {
    write("hollow.png", "");
    std::filesystem::resize_file(folder + "/hollow.png", (1U << 30U) + 1);
    const support::MemoryCap cap{16U << 20U};
    EXPECT_TRUE(mentions(image_error("hollow.png"), "/hollow.png'...limit of 1 GiB"));
}
#endif

TEST_F(Files, AUsersLoaderRunsOnceUntilTheAssetIsUnloaded) {
    struct Level {
        std::string rows;
    };
    write("one.txt", "#..#");
    EXPECT_ERROR("load<...Level>(\"one.txt\")...set_loader", assets.load<Level>("one.txt"));
    assets.set_loader<Level>([](std::string_view bytes) -> Result<Level> {
        if (!bytes.starts_with('#')) return Error("a level starts with a wall.");
        return Level{std::string(bytes)};
    });
    const std::shared_ptr<const Level> level = *assets.load<Level>("one.txt");

    write("one.txt", "oops");
    EXPECT_EQ(*assets.load<Level>("one.txt"), level);
    EXPECT_TRUE(assets.unload<Level>("one.txt"));
    EXPECT_FALSE(assets.unload<Level>("one.txt"));
    EXPECT_TRUE(
        mentions(assets.load<Level>("one.txt").error().message, "one.txt': a level starts with a wall."));
    EXPECT_EQ(level->rows, "#..#");
}

TEST_F(Files, ARefusedFileIsNotDecodedAgainUntilItChanges) {
    int decoded = 0;
    assets.set_loader<Image>([&](std::string_view bytes) { return ++decoded, decode_image(bytes); });
    write("hero.png", "not an image at all");
    for (int frame = 0; frame < 3; ++frame) EXPECT_TRUE(mentions(image_error("hero.png"), "it is damaged"));
    EXPECT_EQ(decoded, 1);

    EXPECT_FALSE(assets.unload<Image>("hero.png"));
    EXPECT_FALSE(assets.load<Image>("hero.png"));
    EXPECT_EQ(decoded, 2);
    save_png(quarters(), folder + "/hero.png").value();
    EXPECT_TRUE(assets.load<Image>("hero.png"));
}

TEST_F(Files, RunDrawsItsFramesAndSavesTheLast) {
    save_png(Image(4, 4, green), folder + "/dot.png").value();
    App app;
    Scene& scene = app.scene("test");
    install(scene);
    scene.world.spawn(Transform{}, Sprite{"dot.png"});
    WindowOptions options{.width = 8, .height = 6, .assets = folder, .display = Display::none, .frames = 3};
    options.screenshot = folder + "/shot.png";
    ASSERT_EQ(run(app, options), 0);
    EXPECT_EQ(scene.world.resource<Time>().tick, 3);
    EXPECT_EQ((*assets.load<Image>("shot.png"))->at(4, 3), green);

    scene.world.spawn(Transform{}, Sprite{"typo.png"});
    EXPECT_EQ(run(app, options), 1);
    EXPECT_EQ(scene.world.resource<Time>().tick, 4);
    options.stop_on_error = false;
    EXPECT_EQ(run(app, options), 0);
    EXPECT_EQ(scene.world.resource<Time>().tick, 7);

    options.width = 0;
    EXPECT_TRUE(mentions(Window::open(app, options).error().message, "from 1 to 16384"));
}

}  // namespace
}  // namespace weft::media
