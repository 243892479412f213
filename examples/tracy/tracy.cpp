// A few seconds of a simulation on two threads, for Tracy to watch. Start Tracy's profiler or tracy-capture
// first, or set TRACY_NO_EXIT=1 to make the program wait for one.

#include <cstddef>
#include <tuple>

#include "tracy_profiler.hpp"

namespace {

struct Position {
    float x;
};

struct Age {
    int steps;
};

void drift(Position& position, weft::Res<const weft::Time> time) {
    position.x += time->delta;
}

void renew(weft::Entity entity, Age& age, weft::Commands& commands) {
    if (++age.steps < 100) return;
    commands.despawn(entity);
    commands.spawn(Position{0}, Age{0});
}

}  // namespace

int main() {
    weft::World world;
    world.spawn_many(200'000, [](std::size_t index) {
        return std::tuple{Position{0}, Age{static_cast<int>(index % 100)}};
    });
    weft::ThreadPool pool{2};
    weft::Schedule schedule;
    schedule.run_on(pool);
    schedule.add<drift>(weft::stage::fixed_update).parallel();
    schedule.add<renew>(weft::stage::fixed_update).parallel();

    TracyProfiler profiler;
    schedule.set_profiler(&profiler);
    for (int frame = 0; frame < 2000; ++frame) {
        schedule.step(world);
        FrameMark;
    }
}
