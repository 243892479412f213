// The frame loop, and the keys that act on the timeline rather than in it.
#include <weft/inspect.hpp>

#include "session.hpp"
#include "view/view.hpp"

namespace arena {
namespace {

class Host {
public:
    explicit Host(Session& session) : session_(session) { inspector_.show(false); }

    void frame(const weft::media::Input& input, double seconds) {
        const bool replaced = handle_keys(input);
        const bool in_menu = &game_.app.active() != &game_.scene;
        if (replaced) rewind_from_.reset();
        if (replaced && in_menu) {
            // The window gave this frame's input to the menu.
            game_.world.resource<weft::media::InputQueue>().push(input);
            game_.app.switch_scene("game");
        }
        if (in_menu && !replaced) {
            game_.app.run(seconds);
        } else {
            overlay_.rewinding = input.held(Key::r);
            overlay_.rewinding ? go_back(seconds) : go_on(seconds);
            overlay_.reserve = static_cast<float>(session_.rewind.reserve()) / Rewind::reach;
            game_.app.present(seconds, static_cast<float>(owed_));
        }
        inspector_.draw(game_.world, game_.scene.schedule);
    }

private:
    using Key = weft::media::Key;

    /// Returns whether a load or a new run has replaced the world.
    bool handle_keys(const weft::media::Input& input) {
        const std::string& file = session_.options.save;
        if (input.pressed(Key::f1)) inspector_.show(!inspector_.visible());
        if (input.pressed(Key::f5) && game_.app.active().name != "menu") {
            report(weft::save_file(game_.world, game_.schema, file), "Saved.");
        }
        if (input.pressed(Key::n) && game_.app.active().name == "pause") {
            session_.restart();
            return true;
        }
        return input.pressed(Key::f9) && report(session_.load(file), "Loaded.");
    }

    bool report(const weft::Result<>& result, const char* success) {
        overlay_.announce(result ? success : result.error().message);
        return static_cast<bool>(result);
    }

    /// A machine that cannot keep up plays in slow motion, instead of falling ever further behind.
    void go_on(double seconds) {
        rewind_from_.reset();
        constexpr double most_steps = 4;
        owed_ = std::min(owed_ + seconds / game_.scene.schedule.fixed_step(), most_steps);
        while (owed_ >= 1) {
            session_.step();
            owed_ -= 1;
        }
        if (const auto end = std::exchange(session_.replay_end, {})) {
            overlay_.announce(replay_verdict(*end));
        }
    }

    void go_back(double seconds) {
        constexpr double speed = 2;
        const double from = rewind_from_.value_or(static_cast<double>(game_.tick()));
        rewind_from_ = std::max(0.0, from - speed * seconds / game_.scene.schedule.fixed_step());
        session_.rewind.go_back_to(static_cast<std::uint64_t>(*rewind_from_));
        game_.world.resource<weft::media::InputQueue>().discard();
    }

    Session& session_;
    Game& game_ = session_.game;
    Overlay& overlay_ = game_.app.resource<Overlay>();
    weft::inspect::Inspector inspector_;
    double owed_ = 0;  // In steps.
    std::optional<double> rewind_from_;
};

}  // namespace

int run_in_window(Session& session) {
    const Options& options = session.options;
    weft::media::Window window = open_window(session.game.app, {.display = weft::media::Display::required,
                                                                .stop_on_error = false,
                                                                .frames = options.frames.value_or(0),
                                                                .screenshot = options.screenshot});
    add_view(session.game);
    add_menus(session.game);
    if (options.load.empty() && options.replay.empty()) session.game.app.switch_scene("menu");

    Host host{session};
    window.run([&](double seconds) { host.frame(window.input(), seconds); }).value();
    session.finish();
    return 0;
}

}  // namespace arena
