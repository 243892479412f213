#pragma once

#include "view.hpp"

// An app resource, which is not state: going back in time does not refill it.
struct Fuel {
    double seconds = 6;
};

inline void draw_fuel(weft::Res<const Fuel> fuel) {
    const auto bars = static_cast<std::size_t>(std::ceil(fuel->seconds * 3));
    write_line(600, "Enter: new round   Space: rewind " + std::string(bars, '|'));
}

class Timeline {
public:
    Timeline(weft::App& app, weft::Scene& game) : app_(app), world_(game.world) {
        app.set_resource(Fuel{});
        game.schedule.add<draw_fuel>(weft::stage::render_ui);
        world_.snapshot(start_);
    }

    // Runs one frame, forwards or backwards.
    void advance(double seconds) {
        const media::Input& input = world_.resource<media::InputQueue>().frame();
        Fuel& fuel = app_.resource<Fuel>();
        if (input.pressed(media::Key::enter)) {
            world_.restore(start_);
            fuel = {};
            forget();
        }
        if (input.held(media::Key::space) && fuel.seconds > 0 && !history_.empty()) {
            fuel.seconds = std::max(0.0, fuel.seconds - seconds);
            go_back(seconds);
        } else {
            go_on(seconds);
        }
    }

    void forget() { history_.clear(); }

private:
    void go_on(double seconds) {
        app_.run(seconds);
        const Round& round = world_.resource<Round>();
        if (round.over) return;
        history_.record(world_, round.steps);
        step_ = round.steps;
    }

    void go_back(double seconds) {
        step_ = std::max(step_ - seconds * 60, static_cast<double>(*history_.oldest()));
        history_.restore(world_, *history_.latest_at(static_cast<std::uint64_t>(step_)));
        app_.present(seconds);
    }

    weft::App& app_;
    weft::World& world_;
    weft::Snapshot start_;
    weft::History history_;
    double step_ = 0;
};
