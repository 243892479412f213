// Weft on a host's job system, here oneTBB. The world is the same as on one thread or on Weft's own pool.

#include <cstddef>
#include <cstdint>
#include <iostream>
#include <tuple>

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <weft/weft.hpp>

class TbbExecutor final : public weft::Executor {
public:
    explicit TbbExecutor(tbb::task_arena& arena) : arena_(arena) {}

    void run(weft::Tasks& tasks) override {
        arena_.execute([&] {
            tbb::parallel_for(std::size_t{0}, tasks.size(), [&](std::size_t index) { tasks.run(index); });
        });
    }

    [[nodiscard]] std::size_t thread_count() const override {
        return static_cast<std::size_t>(arena_.max_concurrency());
    }

private:
    tbb::task_arena& arena_;
};

struct Cell {
    std::uint64_t energy;
};

void live(weft::Entity e, Cell& cell, weft::Commands& commands) {
    cell.energy = (cell.energy * 31 + 7) % 1009;
    if (cell.energy < 50) commands.despawn(e);
    if (cell.energy > 950) commands.spawn(Cell{cell.energy / 2});
}

void simulate(const char* title, weft::Executor& executor) {
    weft::World world;
    world.spawn_many(20'000, [](std::size_t i) { return std::tuple{Cell{i}}; });

    weft::Schedule schedule;
    schedule.run_on(executor);
    schedule.add<live>(weft::stage::fixed_update).parallel();
    for (int step = 0; step < 20; ++step) schedule.step(world);

    // Handles, values and their order all count.
    std::uint64_t checksum = 0;
    world.each([&](weft::Entity e, const Cell& cell) { checksum = checksum * 31 + e.bits() + cell.energy; });
    std::cout << world.size() << " cells, checksum " << checksum << ": " << title << '\n';
}

int main() {
    simulate("one thread", weft::serial_executor());

    weft::ThreadPool pool{4};
    simulate("ThreadPool", pool);

    tbb::task_arena arena;
    TbbExecutor executor{arena};
    simulate("oneTBB", executor);
}
