// The constructors of Weft's interfaces, which 1.0 has but its folder never names.

#include "../1.0/check.hpp"

namespace proof {
namespace {

class InPlace final : public weft::Executor {
public:
    InPlace() : weft::Executor() {}
    void run(weft::Tasks& tasks) override {
        for (std::size_t index = 0; index < tasks.size(); ++index) tasks.run(index);
    }
    [[nodiscard]] std::size_t thread_count() const override { return 1; }
};

class Counter final : public weft::Profiler {
public:
    Counter() : weft::Profiler() {}
    void begin(const weft::Work& /*work*/) override { ++begun; }
    void end(const weft::Work& /*work*/) override { ++ended; }

    int begun = 0;
    int ended = 0;
};

CASE(a_host_constructs_its_own_executor_and_profiler) {
    InPlace executor;
    Counter counter;
    World world;
    const Entity entity = world.spawn(Position{});
    weft::Schedule schedule;
    schedule.add(weft::stage::update, [](Position& position) { position.x += 1; });
    schedule.run_on(executor);
    schedule.set_profiler(&counter);
    schedule.run(world, 0);
    CHECK(world.get<Position>(entity).x == 1 && counter.begun > 0 && counter.ended == counter.begun);
}

}  // namespace
}  // namespace proof
