#include <algorithm>
#include <array>
#include <vector>

#define SDL_MAIN_HANDLED
#include <SDL.h>
#include <imgui.h>

#include "media/screen.hpp"

namespace weft::media {
namespace {

using space::Vec2;
using Inputs = std::vector<Input>;

void send_key(SDL_Scancode code, bool down, bool repeat = false) {
    SDL_Event event{down ? SDL_KEYDOWN : SDL_KEYUP};
    event.key.keysym.scancode = code;
    event.key.repeat = repeat ? 1 : 0;
    SDL_PushEvent(&event);
}

void tap(SDL_Scancode code) {
    send_key(code, true);
    send_key(code, false);
}

void move_mouse(int x, int y) {
    SDL_Event event{SDL_MOUSEMOTION};
    event.motion.x = x;
    event.motion.y = y;
    SDL_PushEvent(&event);
}

void click() {
    for (const SDL_EventType type : {SDL_MOUSEBUTTONDOWN, SDL_MOUSEBUTTONUP}) {
        SDL_Event event{type};
        event.button.button = SDL_BUTTON_LEFT;
        SDL_PushEvent(&event);
    }
}

void turn_wheel(int x, int y, SDL_MouseWheelDirection direction = SDL_MOUSEWHEEL_NORMAL) {
    SDL_Event event{SDL_MOUSEWHEEL};
    event.wheel.x = x;
    event.wheel.y = y;
    event.wheel.direction = direction;
    SDL_PushEvent(&event);
}

/// sdl2-compat zeroes the notches of a wheel event that a program pushes. tests/inspect turns a real wheel.
bool wheel_can_be_faked() {
    turn_wheel(0, 1);
    SDL_Event event{};
    SDL_PeepEvents(&event, 1, SDL_GETEVENT, SDL_MOUSEWHEEL, SDL_MOUSEWHEEL);
    return event.wheel.y == 1;
}

auto presses(const Inputs& inputs, Key key) {
    return std::ranges::count_if(inputs, [key](const Input& input) { return input.pressed(key); });
}

auto releases(const Inputs& inputs, Key key) {
    return std::ranges::count_if(inputs, [key](const Input& input) { return input.released(key); });
}

/// Notes what each step and each frame read.
class Playing : public Screen {
protected:
    Playing() {
        scene.schedule.add(stage::fixed_update, [this](Res<const Input> input) { steps.push_back(*input); });
        scene.schedule.add(stage::update, [this](Res<const Input> input) { frames.push_back(*input); });
    }

    void play(int count, double seconds = step) {
        for (; count > 0; --count) frame(seconds).value();
    }

    void pause(int count) {
        for (; count > 0; --count) {
            window.begin_frame();
            app.present(step);
            window.end_frame().value();
        }
    }

    Inputs steps;
    Inputs frames;
};

TEST_F(Playing, NoPressIsLostOrDoubledAtAnyFrameRate) {
    Random random{3};
    int taps = 0;
    for (int i = 0; i < 200; ++i) {
        for (; random.chance(0.25); ++taps) tap(SDL_SCANCODE_SPACE);
        play(1, step * (random.chance(0.8) ? random.between(0.0F, 0.6F) : random.between(1.0F, 5.0F)));
    }
    play(30);
    ASSERT_GT(taps, 30);
    EXPECT_EQ(presses(steps, Key::space), taps);
    EXPECT_EQ(releases(steps, Key::space), taps);
    EXPECT_EQ(presses(frames, Key::space), taps);
    EXPECT_EQ(releases(frames, Key::space), taps);
    EXPECT_FALSE(steps.back().held(Key::space));
}

TEST_F(Playing, AHeldKeyIsPressedOnceDespiteAutoRepeat) {
    send_key(SDL_SCANCODE_D, true);
    play(1, 3 * step);
    send_key(SDL_SCANCODE_D, true, true);
    send_key(SDL_SCANCODE_UP, true);
    play(1);
    EXPECT_EQ(presses(steps, Key::d), 1);
    EXPECT_EQ(steps.at(2).direction(), (Vec2{1, 0}));
    EXPECT_EQ(steps.at(3).direction(), space::normalized({1, -1}));
}

TEST_F(Playing, ATapBetweenStepsIsHeldForOne) {
    tap(SDL_SCANCODE_RSHIFT);
    play(2, 0);
    play(2);
    EXPECT_TRUE(steps.at(0).held(Key::right_shift));
    EXPECT_FALSE(steps.at(1).held(Key::right_shift));
}

TEST_F(Playing, AClickIsWhereThePlayerSawIt) {
    camera().position = {1000, 0};
    camera().zoom = 2;
    move_mouse(70, 40);
    click();
    move_mouse(0, 0);
    play(1);
    EXPECT_TRUE(steps.back().pressed(Key::mouse_left));
    EXPECT_EQ(steps.back().mouse_world, (Vec2{1010, -5}));
}

TEST_F(Playing, TheWheelAddsUpUntilTheNextStep) {
    if (!wheel_can_be_faked()) GTEST_SKIP() << "This SDL empties the wheel events that a test pushes.";
    play(1);
    for (int notch = 0; notch < 3; ++notch) {
        turn_wheel(0, 1);
        play(1, 0);
    }
    play(2);
    EXPECT_EQ(steps.at(1).wheel, (Vec2{0, 3}));
    EXPECT_EQ(steps.at(2).wheel, Vec2{});
}

TEST_F(Playing, AClickOnTheUserInterfaceIsNotForTheGame) {
    int clicks = 0;
    scene.schedule.add(stage::render_ui, [&] {
        ImGui::SetNextWindowPos({0, 0});
        ImGui::Begin("panel", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize);
        if (ImGui::Button("go", {30, 30})) ++clicks;
        ImGui::End();
    });
    play(3);
    move_mouse(20, 20);
    click();
    play(4);
    EXPECT_EQ(clicks, 1);
    EXPECT_EQ(presses(steps, Key::mouse_left), 0);

    move_mouse(90, 90);
    click();
    play(4);
    EXPECT_EQ(presses(steps, Key::mouse_left), 1);
}

TEST_F(Playing, AFlippedWheelCountsTheWayThatItWasTurned) {
    if (!wheel_can_be_faked()) GTEST_SKIP() << "This SDL empties the wheel events that a test pushes.";
    turn_wheel(2, -1, SDL_MOUSEWHEEL_FLIPPED);
    play(1);
    EXPECT_EQ(frames.back().wheel, (Vec2{-2, 1}));
}

TEST_F(Playing, LosingTheFocusReleasesTheMouseButtons) {
    SDL_Event event{SDL_MOUSEBUTTONDOWN};
    event.button.button = SDL_BUTTON_RIGHT;
    SDL_PushEvent(&event);
    play(2);
    ASSERT_TRUE(steps.back().held(Key::mouse_right));
    ASSERT_TRUE(ImGui::GetIO().MouseDown[ImGuiMouseButton_Right]);

    event = {SDL_WINDOWEVENT};
    event.window.event = SDL_WINDOWEVENT_FOCUS_LOST;
    SDL_PushEvent(&event);
    play(2);
    EXPECT_EQ(releases(steps, Key::mouse_right), 1);
    EXPECT_FALSE(steps.back().held(Key::mouse_right));
    EXPECT_FALSE(ImGui::GetIO().MouseDown[ImGuiMouseButton_Right]);
}

/// One of SDL's virtual gamepads, which is plugged in for as long as it lives.
class Pad {
public:
    Pad() {
        SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
        EXPECT_EQ(SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER), 0) << SDL_GetError();
        joystick_ = SDL_JoystickOpen(SDL_JoystickAttachVirtual(
            SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX, SDL_CONTROLLER_BUTTON_MAX, 0));
    }
    Pad(const Pad&) = delete;
    Pad& operator=(const Pad&) = delete;
    ~Pad() {
        unplug();
        SDL_JoystickClose(joystick_);
        SDL_QuitSubSystem(SDL_INIT_GAMECONTROLLER);
    }

    void hold(SDL_GameControllerButton button, bool down = true) {
        SDL_JoystickSetVirtualButton(joystick_, button, down ? 1 : 0);
    }
    void tilt(SDL_GameControllerAxis axis, std::int16_t to) {
        SDL_JoystickSetVirtualAxis(joystick_, axis, to);
    }
    void unplug() {
        for (int index = 0; index < SDL_NumJoysticks(); ++index) {
            if (SDL_JoystickGetDeviceInstanceID(index) == SDL_JoystickInstanceID(joystick_)) {
                SDL_JoystickDetachVirtual(index);
            }
        }
    }

private:
    SDL_Joystick* joystick_;
};

TEST_F(Playing, AGamepadCanComeAndGo) {
    play(1);
    Pad pad;
    play(1);
    pad.hold(SDL_CONTROLLER_BUTTON_B);
    pad.tilt(SDL_CONTROLLER_AXIS_LEFTY, SDL_JOYSTICK_AXIS_MIN);
    pad.tilt(SDL_CONTROLLER_AXIS_RIGHTX, 3000);
    play(2);
    EXPECT_EQ(presses(steps, Key::pad_b), 1);
    EXPECT_EQ(steps.back().direction(), (Vec2{0, -1}));
    EXPECT_EQ(steps.back().right_stick, Vec2{});

    pad.unplug();
    play(2);
    EXPECT_EQ(steps.back().direction(), Vec2{});
    EXPECT_FALSE(steps.back().held(Key::pad_b));
}

TEST_F(Playing, AGamepadThatTheHostSawFirstWorks) {
    Pad pad;
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
    }
    play(1);
    pad.hold(SDL_CONTROLLER_BUTTON_A);
    play(1);
    EXPECT_TRUE(steps.back().pressed(Key::pad_a));
    pad.unplug();
    play(1);
}

TEST_F(Playing, AButtonIsHeldUntilTheLastGamepadLetsGoOrIsUnplugged) {
    std::array<Pad, 3> pads;
    play(1);
    for (Pad& pad : pads) pad.hold(SDL_CONTROLLER_BUTTON_A);
    pads[1].tilt(SDL_CONTROLLER_AXIS_LEFTY, SDL_JOYSTICK_AXIS_MAX);
    pads[2].tilt(SDL_CONTROLLER_AXIS_LEFTX, SDL_JOYSTICK_AXIS_MAX);
    play(3);
    EXPECT_LT(distance(steps.back().left_stick, space::normalized({1, 1})), 1e-4F);

    pads[0].hold(SDL_CONTROLLER_BUTTON_A, false);
    pads[1].unplug();
    play(3);
    EXPECT_TRUE(steps.back().held(Key::pad_a));
    EXPECT_EQ(steps.back().left_stick, (Vec2{1, 0}));

    pads[2].unplug();
    play(2);
    EXPECT_FALSE(steps.back().held(Key::pad_a));
    EXPECT_EQ(presses(steps, Key::pad_a), 1);
    EXPECT_EQ(releases(steps, Key::pad_a), 1);
    pads[0].unplug();
    play(1);
}

TEST_F(Playing, PressesWaitForAHostsNextStepButNotThroughAPause) {
    tap(SDL_SCANCODE_A);
    pause(5);
    scene.schedule.step(world);
    EXPECT_EQ(presses(steps, Key::a), 1);

    tap(SDL_SCANCODE_B);
    pause(40);
    play(2);
    EXPECT_EQ(presses(steps, Key::b), 0);
}

TEST_F(Playing, AHostThatRunsTwoFramesInOneDoublesNoPress) {
    send_key(SDL_SCANCODE_A, true);
    window.begin_frame();
    app.run(step);
    app.run(step);
    window.end_frame().value();
    EXPECT_EQ(presses(frames, Key::a), 1);
    EXPECT_EQ(presses(steps, Key::a), 1);
    EXPECT_TRUE(frames.back().held(Key::a));
}

TEST_F(Playing, ASceneComesBackWithoutTheKeysThatItLeftWith) {
    install(app.scene("pause"));
    scene.schedule.add(stage::update, [](Res<const Input> input, Commands& commands) {
        if (input->pressed(Key::escape)) commands.switch_scene("pause");
    });
    send_key(SDL_SCANCODE_ESCAPE, true);
    play(1, 0);
    ASSERT_EQ(app.active().name, "pause");
    send_key(SDL_SCANCODE_ESCAPE, false);
    play(1);

    app.switch_scene("test");
    play(1);
    EXPECT_EQ(app.active().name, "test");
    EXPECT_EQ(presses(frames, Key::escape), 1);
    EXPECT_FALSE(steps.at(0).held(Key::escape));
}

TEST_F(Playing, ATapeReplaysEachStepAtAnotherFrameRateAndFollowsARewind) {
    Snapshot start;
    world.snapshot(start);
    auto& tape = world.set_resource(InputTape{});
    play(5);
    send_key(SDL_SCANCODE_W, true);
    play(5);
    send_key(SDL_SCANCODE_W, false);
    play(5);
    EXPECT_EQ(tape.changes.size(), 5);

    const Inputs recorded = std::exchange(steps, {});
    world.restore(start);
    tape.playing = true;
    tap(SDL_SCANCODE_X);
    play(3, 5 * step);
    EXPECT_TRUE(steps == recorded);

    world.restore(start);
    tape.playing = false;
    play(2);
    EXPECT_EQ(tape.last_tick, 2);
    EXPECT_EQ(tape.changes.size(), 1);
}

TEST_F(Playing, ABotNeedsNoWindow) {
    Input bot;
    bot.press(Key::left);
    world.resource<InputQueue>().push(bot);
    scene.schedule.step(world);
    scene.schedule.step(world);
    EXPECT_EQ(presses(steps, Key::left), 1);
    EXPECT_EQ(steps.back().direction(), (Vec2{-1, 0}));
}

TEST_F(Playing, ClosingTheWindowEndsTheRun) {
    SDL_Event close{SDL_QUIT};
    SDL_PushEvent(&close);
    EXPECT_TRUE(window.run());
    EXPECT_FALSE(app.running());
    EXPECT_EQ(frames.size(), 1);
}

}  // namespace
}  // namespace weft::media
