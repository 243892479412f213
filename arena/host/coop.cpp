// Hosts or joins a game over the network, in a window or with the bot. A `net::Session` runs the steps, so
// there is no rewinding, saving or recording.
#include <chrono>
#include <cinttypes>
#include <cstdio>
#include <fstream>
#include <iterator>
#include <thread>

#include <weft/inspect.hpp>

#include "bot.hpp"
#include "options.hpp"
#include "view/party.hpp"
#include "view/view.hpp"

namespace arena {
namespace {

/// The data is no part of the state, so peers must agree on it beforehand.
std::string text_of_data(const std::filesystem::path& folder) {
    std::string text;
    for (const char* name : {"abilities", "effects", "items", "loot", "prefabs", "waves"}) {
        std::ifstream file{(folder / name).replace_extension("json"), std::ios::binary};
        text.append(std::istreambuf_iterator<char>{file}, {});
    }
    std::erase(text, '\r');
    return text;
}

void print_line(std::string_view line) {
    std::printf("%.*s\n", static_cast<int>(line.size()), line.data());
    std::fflush(stdout);
}

net::UdpSocket open_socket(const CoopOptions& coop) {
    if (!coop.port) return net::connect(net::parse_endpoint(coop.join).value()).value();
    net::UdpSocket socket = net::listen({coop.listen, *coop.port}).value();
    if (socket.exposed() && coop.key.empty() && !coop.open) {
        throw Error{"Anybody who can reach " + coop.listen +
                    " could join. Give --key FILE, or --open if that is what you want."};
    }
    return socket;
}

class Coop {
public:
    explicit Coop(const Options& options) : options_(options) {
        game_.scene.schedule.run_on(pool_);
        game_.start(options.setup);
        add_coop(game_.scene, game_.schema);
        session_.predict_with(predict_pad);
        if (!session_.is_host()) return;
        if (options.frames || options.headless) session_.finish_at(options.frames.value_or(default_steps));
        print_line("Hosting on port " + std::to_string(socket_.port()) + ".");
    }

    void play_headless() {
        run_in_real_time([&](Entity hero) { return bot_input(game_.world, hero, game_.tick()); });
        if (options_.screenshot.empty() || !has_played_) return;
        media::Window window =
            open({.display = media::Display::none, .frames = 2, .screenshot = options_.screenshot});
        window.run([&](double seconds) { show(seconds); }).value();
    }

    void play_in_window() {
        media::Window window = open(
            {.display = media::Display::required, .stop_on_error = false, .screenshot = options_.screenshot});
        inspect::Inspector inspector{{.visible = false, .history_budget = 0}};
        // The world's own queue is drained by every step that is run again.
        media::InputQueue keys;
        const auto frame = [&](double seconds) {
            keys.push(window.input());
            if (session_.status() != net::Status::playing) keys.discard();
            advance(seconds, [&](Entity) { return keys.take_step(); });
            show(seconds);
            if (window.input().pressed(Key::f1)) inspector.show(!inspector.visible());
            inspector.draw(game_.world, game_.scene.schedule);
            if (window.input().pressed(Key::escape) || !session_.running()) game_.app.quit();
        };
        window.run(frame).value();
        if (session_.is_host()) {
            session_.finish_at(0);
        } else {
            session_.leave();
        }
        run_in_real_time([](Entity) { return Input{}; });
    }

    void report() const {
        const net::Ending& ending = *session_.ending();
        if (ending.cause != net::Ending::Cause::finished && ending.cause != net::Ending::Cause::left)
            throw Error{ending.message};
        std::printf("step %" PRIu64 ", %zu heroes, %zu enemies, %" PRIu64 " desyncs\nhash %016" PRIx64 "\n",
                    game_.tick(), game_.world.query<With<Hero>>().count(),
                    game_.world.query<With<Brain>>().count(), session_.stats().desyncs,
                    hash(game_.world, game_.schema));
    }

private:
    [[nodiscard]] net::SessionOptions session_options() const {
        const CoopOptions& coop = options_.coop;
        return {.players = most_heroes,
                .key = coop.key.empty() ? std::nullopt : std::optional{net::read_key(coop.key).value()},
                .open_to_anyone = coop.open,
                .wait_for = coop.players,
                .spectators = 0,
                .name = coop.name,
                .version = text_of_data(options_.data),
                .input_delay = 2,
                .log = print_line};
    }

    [[nodiscard]] Entity own_hero() const {
        return session_.local_seats().empty() ? Entity{}
                                              : hero_of(game_.world, session_.local_seats().front());
    }

    template <class Read>
    void advance(double seconds, Read read) {
        session_.advance(seconds, [&] {
            const Entity hero = own_hero();
            return pad_of(read(hero), game_.world.get_or<Transform>(hero).position);
        });
        has_played_ = has_played_ || session_.status() == net::Status::playing;
        if (session_.running() || session_.ending()->cause != net::Ending::Cause::timed_out) return;
        print_line("The connection timed out. Trying to return.");
        session_.rejoin();
    }

    template <class Read>
    void run_in_real_time(Read read) {
        using Clock = std::chrono::steady_clock;
        for (Clock::time_point last = Clock::now(); session_.running();) {
            std::this_thread::sleep_until(last + std::chrono::milliseconds{8});
            const Clock::time_point now = Clock::now();
            advance(std::chrono::duration<double>(now - std::exchange(last, now)).count(), read);
        }
    }

    media::Window open(const media::WindowOptions& options) {
        media::Window window = open_window(game_.app, options);
        add_view(game_);
        add_party(game_.scene);
        game_.app.resource<Overlay>().coop = true;
        return window;
    }

    void show(double seconds) {
        for (std::size_t seat = 0; seat < most_heroes; ++seat) {
            const Entity hero = hero_of(game_.world, seat);
            if (hero && hero != own_hero()) {
                game_.world.set(hero, Ally{});
            } else {
                game_.world.remove<Ally>(hero);
            }
        }
        Overlay& overlay = game_.app.resource<Overlay>();
        overlay.waiting = session_.status() < net::Status::playing;
        if (overlay.waiting) {
            constexpr std::array waits{"Calling the host", "Getting the game", "Waiting for players"};
            overlay.notice = waits.at(static_cast<std::size_t>(session_.status()));
            overlay.notice_seconds = 0.1F;
        }
        game_.app.present(seconds, session_.fraction());
    }

    const Options& options_;
    ThreadPool pool_{options_.threads};
    Game game_{options_.data};
    net::UdpSocket socket_ = open_socket(options_.coop);
    net::Session<Pad> session_{game_.world, game_.scene.schedule, game_.schema, socket_, session_options()};
    bool has_played_ = false;
};

}  // namespace

int run_coop(const Options& options) {
    Coop coop{options};
    options.headless ? coop.play_headless() : coop.play_in_window();
    coop.report();
    return 0;
}

}  // namespace arena
