// Whole steps of Arena, played by its bot on two threads, with the rewind history kept. It has no peers.
#include <cmath>

#include "features/waves.hpp"
#include "harness/harness.hpp"
#include "host/bot.hpp"
#include "host/session.hpp"

namespace bench::game {
namespace {

constexpr std::size_t timed_steps = 60;
constexpr std::size_t long_run = 3600;

const Row step_row{.position = 900,
                   .name = "arena_step",
                   .title = "Arena on 2 threads, against a 60 Hz frame",
                   .unit = "step",
                   .units = [](std::size_t) { return timed_steps; },
                   .sizes = {5'000, 50'000},
                   .at_most = 1e9 / 60,
                   .prepared = true,
                   .checked_runs = 1,
                   .weft_only = true};

const Row heap_row{.position = 901,
                   .name = "arena_heap",
                   .title = "Arena's heap growth in its third minute",
                   .unit = "step",
                   .units = [](std::size_t) { return long_run; },
                   .sizes = {5'000},
                   .measure = Measure::heap_growth,
                   .checked_runs = 0,
                   .weft_only = true};

class Played : public Trial {
public:
    explicit Played(std::size_t enemies)
        : session_(
              {.setup = {.enemies = static_cast<int>(enemies)}, .threads = 2, .data = ARENA_SOURCE_DATA}) {}
    std::uint64_t checksum() override { return weft::hash(session_.game.world, session_.game.schema); }

protected:
    void play(std::size_t steps) {
        for (; steps != 0; --steps)
            session_.step_with(arena::bot_input(session_.game.world, session_.game.tick()));
    }

    arena::Session session_;
};

class Step : public Played {
public:
    /// A large horde takes longer to close in than a small one. For equal density, both start packed
    /// shoulder to shoulder, which is also the dearest case.
    explicit Step(std::size_t enemies) : Played(enemies) {
        play(1);
        session_.game.world.each([](arena::Transform& at, const arena::InHorde&) {
            const float beyond = dot(at.position, at.position) - arena::ring_inside * arena::ring_inside;
            at.position = normalized(at.position) * std::sqrt(100 * 100 + 0.55F * beyond);
        });
        play(20);
        session_.game.world.snapshot(packed_);
    }
    void prepare() override { session_.game.world.restore(packed_); }
    void run() override { play(timed_steps); }

private:
    weft::Snapshot packed_;
};

class Heap : public Played {
public:
    using Played::Played;
    void prepare() override { play(2 * long_run); }
    void run() override { play(long_run); }
};

const Enter<Step> step{step_row, "Weft"};
const Enter<Heap> heap{heap_row, "Weft"};

}  // namespace
}  // namespace bench::game
