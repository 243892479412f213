// Prints the hash on which the recorded game ends. scripts/portability runs it on each platform.

#include <iostream>
#include <span>
#include <string_view>

#include "asteroids.hpp"
#include "convoy.hpp"

namespace {

constexpr std::uint64_t saved_step = asteroids::last_step - 40;
constexpr std::uint64_t rewound_step = asteroids::convoy::stowed_step - 10;

/// Hands every task to the threads, however short it is.
class EagerPool final : public weft::Executor {
public:
    explicit EagerPool(std::size_t threads) : pool_(threads) {}

    void run(weft::Tasks& tasks) override { pool_.run(tasks); }
    [[nodiscard]] std::size_t thread_count() const override { return pool_.thread_count(); }
    [[nodiscard]] double grain_seconds() const override { return 0; }

private:
    weft::ThreadPool pool_;
};

class Run {
public:
    explicit Run(std::size_t threads) : pool_(threads) {
        asteroids::install(world_, schedule_);
        asteroids::convoy::install(world_, schedule_, schema_);
        schedule_.run_on(pool_);
    }

    /// Unlike `resume`, it has an incremental world, and rewinds once.
    weft::Result<> play(std::span<char*> saves) {
        world_.set_incremental(true);
        play_to(rewound_step);
        weft::Snapshot earlier;
        world_.snapshot(earlier);
        play_to(rewound_step + 20);
        world_.restore(earlier);
        play_to(saved_step);
        for (const char* path : saves) {
            if (weft::Result<> saved = weft::save_file(world_, schema_, path); !saved) return saved;
        }
        finish();
        return {};
    }

    weft::Result<> resume(const char* path) {
        weft::Result<> loaded = weft::load_file(world_, schema_, path);
        if (loaded) finish();
        return loaded;
    }

private:
    void play_to(std::uint64_t step) {
        while (world_.resource<const weft::Time>().tick < step) {
            asteroids::step(world_, schedule_);
            asteroids::convoy::stream(world_, schema_);
        }
    }

    void finish() {
        play_to(asteroids::last_step);
        std::cout << std::hex << weft::hash(world_, schema_) << '\n';
    }

    EagerPool pool_;
    weft::Schema schema_ = asteroids::make_schema();
    weft::World world_;
    weft::Schedule schedule_;
};

weft::Result<> obey(std::span<char*> arguments) {
    const std::string_view command = arguments.size() > 2 ? arguments[1] : "";
    if (command == "play") return Run{3}.play(arguments.subspan(2));
    if (command != "resume") {
        return weft::Error{
            "Usage: weft-simulation play SAVE...      plays on three threads, and saves on the way\n"
            "       weft-simulation resume SAVE...    plays on from each save, on one thread"};
    }
    for (const char* path : arguments.subspan(2)) {
        if (weft::Result<> resumed = Run{1}.resume(path); !resumed) return resumed;
    }
    return {};
}

}  // namespace

int main(int argc, char** argv) {
    const weft::Result<> result = obey({argv, static_cast<std::size_t>(argc)});
    if (!result) std::cerr << result.error().message << '\n';
    return result ? 0 : 1;
}
