// weft::media. Its windows are in memory.

#include <cstddef>
#include <cstdio>
#include <iterator>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include <weft/media.hpp>
#ifdef WITH_SAVE
#include <weft/save.hpp>
#endif

#include "check.hpp"

namespace proof {
namespace {

namespace media = weft::media;
using media::Color;
using media::Image;
using media::Input;
using media::Key;
using weft::space::Transform;
using weft::space::Vec2;

constexpr Color red{.r = 255, .g = 0, .b = 0, .a = 255};
constexpr Color green{0, 255, 0};
constexpr Color blue{0, 0, 255};

CASE(keys_keep_their_numbers) {
    // clang-format off
    constexpr Key keys[] = {
        Key::a, Key::b, Key::c, Key::d, Key::e, Key::f, Key::g, Key::h, Key::i, Key::j, Key::k, Key::l,
        Key::m, Key::n, Key::o, Key::p, Key::q, Key::r, Key::s, Key::t, Key::u, Key::v, Key::w, Key::x,
        Key::y, Key::z, Key::digit1, Key::digit2, Key::digit3, Key::digit4, Key::digit5, Key::digit6,
        Key::digit7, Key::digit8, Key::digit9, Key::digit0, Key::enter, Key::escape, Key::backspace,
        Key::tab, Key::space, Key::minus, Key::equals, Key::left_bracket, Key::right_bracket,
        Key::backslash, Key::semicolon, Key::apostrophe, Key::grave, Key::comma, Key::period, Key::slash,
        Key::caps_lock, Key::f1, Key::f2, Key::f3, Key::f4, Key::f5, Key::f6, Key::f7, Key::f8, Key::f9,
        Key::f10, Key::f11, Key::f12, Key::print_screen, Key::scroll_lock, Key::pause, Key::insert,
        Key::home, Key::page_up, Key::del, Key::end, Key::page_down, Key::right, Key::left, Key::down,
        Key::up, Key::num_lock, Key::keypad_divide, Key::keypad_multiply, Key::keypad_minus,
        Key::keypad_plus, Key::keypad_enter, Key::keypad1, Key::keypad2, Key::keypad3, Key::keypad4,
        Key::keypad5, Key::keypad6, Key::keypad7, Key::keypad8, Key::keypad9, Key::keypad0,
        Key::keypad_period, Key::left_ctrl, Key::left_shift, Key::left_alt, Key::left_super,
        Key::right_ctrl, Key::right_shift, Key::right_alt, Key::right_super, Key::mouse_left,
        Key::mouse_middle, Key::mouse_right, Key::mouse_back, Key::mouse_forward, Key::pad_a, Key::pad_b,
        Key::pad_x, Key::pad_y, Key::pad_back, Key::pad_guide, Key::pad_start, Key::pad_left_stick,
        Key::pad_right_stick, Key::pad_left_shoulder, Key::pad_right_shoulder, Key::pad_up, Key::pad_down,
        Key::pad_left, Key::pad_right};
    // clang-format on
    for (std::size_t number = 0; number < std::size(keys); ++number) {
        Input input;
        input.press(keys[number]);
        media::Keys expected{};
        expected.at(number / 32) = 1U << number % 32;
        CHECK(static_cast<std::size_t>(keys[number]) == number && input.held_keys == expected);
    }
}

CASE(input_is_a_plain_value) {
    Input input;
    input.press(Key::left);
    input.wheel = {0, 1};
    CHECK(input.held(Key::left) && input.pressed(Key::left) && input.direction() == Vec2{-1, 0});
    CHECK(input.pressed_keys == input.held_keys);
    input.settle();
    input.release(Key::left);
    CHECK(!input.held(Key::left) && input.released(Key::left) && input.released_keys != media::Keys{});
    input.settle();
    CHECK(input == Input{});

    const Input analogue{.mouse = {1, 2},
                         .mouse_world = {3, 4},
                         .left_stick = {0, 0.5F},
                         .right_stick = {1, 0},
                         .left_trigger = 0.25F,
                         .right_trigger = 1};
    media::InputQueue queue;
    queue.push(analogue);
    CHECK(queue.frame() == analogue && queue.take_step().direction() == Vec2{0, 0.5F});

    input.press(Key::space);
    queue.push(input);
    CHECK(queue.take_step().pressed(Key::space) && !queue.take_step().pressed(Key::space));
    queue.push(input);
    queue.discard();
    CHECK(!queue.take_step().pressed(Key::space));
}

CASE(a_tape_replays_input) {
    weft::App app;
    weft::Scene& scene = app.scene("game");
    media::install(scene);
    int jumps = 0;
    scene.schedule.add(weft::stage::fixed_update,
                       [&](Res<const Input> input) { jumps += input->pressed(Key::w); });
    media::InputTape& tape = scene.world.set_resource(media::InputTape{});
    weft::Snapshot start;
    scene.world.snapshot(start);

    Input bot;
    bot.press(Key::w);
    scene.world.resource<media::InputQueue>().push(bot);
    scene.schedule.step(scene.world);
    const media::InputChange change = tape.changes.at(0);
    CHECK(tape.last_tick == 1 && change.tick == 1 && change.input.pressed(Key::w));

    scene.world.restore(start);
    tape.playing = true;
    scene.schedule.step(scene.world);
    CHECK(jumps == 2);
}

CASE(images_and_assets_load) {
    static_assert(Image::max_side >= 16384 && Color{} == Color{255, 255, 255, 255});
    Image image{2, 1, red};
    image.at(1, 0) = green;
    const Image& reading = image;
    CHECK(image.width() == 2 && image.height() == 1 && Image{}.width() == 0);
    CHECK(image.data()[0] == red && reading.data()[1] == green && reading.at(0, 0) == red);
    CHECK_MISUSE(image.at(2, 0));

    const std::string path = "compatibility.png";
    CHECK(media::save_png(image, path));
    media::Assets first{"."};
    media::Assets assets{std::move(first)};
    CHECK(**assets.load<Image>(path) == image);
    assets.set_loader<Image>([](std::string_view bytes) { return media::decode_image(bytes); });
    CHECK(assets.unload<Image>(path) && !assets.unload<Image>(path) && **assets.load<Image>(path) == image);
    std::remove(path.c_str());
    CHECK(!assets.load<Image>("absent.png") && !media::decode_image("no image"));

    const media::AssetName name{std::string_view{"best"}};
    assets.put(name, Score{3});
    first = std::move(assets);
    const std::shared_ptr<const Score> best = first.load<Score>("best").value();
    CHECK(best->value == 3 && name.text() == "best" && media::AssetName{}.text().empty());
    CHECK(name == media::AssetName{"best"} && name.ui_texture() != media::AssetName{"worst"}.ui_texture());
}

media::WindowOptions in_memory() {
    return {.title = "1.0",
            .width = 40,
            .height = 20,
            .assets = ".",
            .display = media::Display::none,
            .vsync = false,
            .pixelated = true,
            .stop_on_error = true,
            .frames = 2,
            .screenshot = {}};
}

CASE(a_window_draws_sprites) {
    weft::App app;
    weft::Scene& scene = app.scene("game");
    media::install(scene);
    World& world = scene.world;
    media::Window opened = media::Window::open(app, in_memory()).value();
    media::Window window{std::move(opened)};

    Image sheet{2, 1, red};
    sheet.at(1, 0) = green;
    app.resource<media::Assets>().put("sheet", sheet);
    const media::Sprite sprite{.image = "sheet",
                               .size = {2, 2},
                               .tint = {},
                               .layer = 1,
                               .source = media::Rect{.x = 1, .y = 0, .width = 1, .height = 1},
                               .origin = {0.5F, 0.5F}};
    const Entity hero = world.spawn(Transform{{100, 0}}, sprite);
    media::Camera& camera = world.set_resource(
        media::Camera{.position = {}, .zoom = 2, .rotation = 0, .follow = hero, .background = {0, 0, 0}});

    World particles;
    particles.spawn(Transform{{95, 0}}, media::Sprite{media::disc, {4, 4}, blue});
    scene.schedule.add(weft::stage::fixed_update, [&](Res<media::Poses> poses) { poses->snap(hero); });
    scene.schedule.add(weft::stage::render, [&](Res<media::Canvas> canvas) {
        canvas->draw({.size = {2, 2}, .tint = red}, {{105, 0}});
        canvas->draw(particles);
    });

    app.run(window.begin_frame());
    CHECK(window.end_frame() && !window.on_display() && !window.input().held(Key::escape));
    const Image frame = window.capture().value();
    CHECK(frame.at(10, 10) == blue && frame.at(20, 10) == green && frame.at(30, 10) == red);
    CHECK(frame.at(0, 0) == camera.background && camera.viewport == Vec2{40, 20});
    CHECK(camera.to_screen({105, 0}) == Vec2{30, 10} && camera.to_world({30, 10}) == Vec2{105, 0});
    CHECK(world.resource<media::Poses>().try_get(hero)->position == Vec2{100, 0});

#ifdef WITH_SAVE
    weft::Schema schema;
    weft::space::describe(schema);
    media::describe(schema);
    CHECK(weft::to_json(world, schema).find(R"("sprite")") != std::string::npos);
#endif

    opened = std::move(window);
    int advances = 0;
    const auto advance = [&](double seconds) {
        ++advances;
        app.run(seconds);
    };
    CHECK(opened.run() && opened.run(advance) && advances == 2);
}

CASE(an_app_runs_in_one_call) {
    static_assert(media::Display::automatic != media::Display::required);
    CHECK(media::WindowOptions{}.display == media::Display::automatic);
    weft::App app;
    int frames = 0;
    app.scene("game").schedule.add(weft::stage::update, [&] { ++frames; });
    media::WindowOptions options = in_memory();
    options.screenshot = "compatibility-frame.png";
    CHECK(media::run(app, options) == 0 && frames == 2);
    CHECK(media::run(app, options, [&](double seconds) { app.present(seconds); }) == 0 && frames == 2);
    CHECK(std::remove(options.screenshot.c_str()) == 0);
}

}  // namespace
}  // namespace proof
