#pragma once

#include <functional>

#include <gtest/gtest.h>

#include <weft/inspect.hpp>

#include "screen.hpp"

/// A user at a Dear ImGui context that has no display. Dear ImGui's own assertions are on.
class InspectorTest : public testing::Test {
protected:
    InspectorTest() {
        ImGui::CreateContext();
        ImGuiIO& io = ImGui::GetIO();
        prepare_fonts();
        io.IniFilename = nullptr;
        io.DisplaySize = {1000, 900};
        io.MouseDoubleClickTime = 0;
#if IMGUI_VERSION_NUM < 18700
        for (int key = 0; key < ImGuiKey_COUNT; ++key) io.KeyMap[key] = key;
#endif
    }
    ~InspectorTest() override { ImGui::DestroyContext(); }

    void frames(int count = 1) {
        for (; count > 0; --count) {
            ImGui::NewFrame();
            host();
            ImGui::Render();
        }
    }

    /// Lets layouts settle, and finds the text.
    ImVec2 place_of(std::string_view text) {
        frames(2);
        const std::optional<ImVec2> place = Screen{}.find(text);
        EXPECT_TRUE(place) << '"' << text << "\" is not on the screen:\n" << Screen{}.text();
        return place.value_or(ImVec2{});
    }

    testing::AssertionResult shows(std::string_view text) {
        frames(2);
        const Screen screen;
        return testing::AssertionResult{screen.find(text).has_value()} << "The screen:\n" << screen.text();
    }

    void drag(ImVec2 from, float right, float down = 0) {
        ImGuiIO& io = ImGui::GetIO();
        io.MousePos = from;
        frames(2);
        io.MouseDown[0] = true;
        frames();
        io.MousePos = {from.x + right, from.y + down};
        frames();
        io.MouseDown[0] = false;
        frames();
        io.MousePos = {};
    }

    /// Clicks the end of the text, or this far to the right of it.
    void click(std::string_view text, float offset = 0) {
        const ImVec2 place = place_of(text);
        drag({place.x + offset, place.y}, 0);
    }

    /// Clicks the left or right end of the row that holds the text.
    void click_row_start(std::string_view text) { drag({window_left + 24, place_of(text).y}, 0); }
    void click_row_end(std::string_view text) { drag({window_right - 18, place_of(text).y}, 0); }

    void type(const char* text) {
        ImGui::GetIO().AddInputCharactersUTF8(text);
        frames();
    }

    void press(ImGuiKey key) {
        for (const bool held : {true, false}) {
#if IMGUI_VERSION_NUM < 18700
            ImGui::GetIO().KeysDown[key] = held;
#else
            ImGui::GetIO().AddKeyEvent(key, held);
#endif
            frames();
        }
    }

    /// Replaces what the box at the end of `shown` holds.
    void enter(std::string_view shown, const char* text) {
        click(shown);
        type(text);
        press(ImGuiKey_Enter);
    }

    void search(const char* text) {
        drag({window_left + 100, place_of("Entities").y + 23}, 0);
        press(ImGuiKey_Backspace);
        type(text);
        press(ImGuiKey_Enter);
    }

    template <class... Ts>
    weft::Entity spawn_selected(Ts... values) {
        inspector.select(world.spawn(std::move(values)...));
        return inspector.selected();
    }

    /// Where the window puts itself.
    static constexpr float window_left = 519;
    static constexpr float window_right = 987;

    weft::World world;
    weft::Schedule schedule;
    weft::inspect::Inspector inspector;
    std::function<void()> host = [this] { inspector.run(world, schedule, 1.0 / 60); };
};

struct Health {
    int points = 100;
};
WEFT_FIELDS(Health, points);

struct Frozen {};
