// Profiling: times per system, a profiler of your own, a Chrome trace and the schedule as a graph.
// Give it a file name, and it writes the trace there.

#include <fstream>
#include <iostream>

#include <weft/weft.hpp>

struct Position {
    float x;
};
struct Fuse {
    int frames;
};

void fall(Position& p) {
    p.x -= 1;
}
void burn(Fuse& fuse) {
    fuse.frames -= 1;
}
void explode(weft::Entity e, const Position& p, const Fuse& fuse, weft::Commands& commands) {
    if (fuse.frames == 0 || p.x < 0) commands.despawn(e);
}

// With Tracy or another profiler, these would open and close a zone.
class Printer final : public weft::Profiler {
public:
    void begin(const weft::Work& work) override {
        std::cout << '[' << work.name << (work.kind == weft::Work::commands ? "'s commands" : "");
    }
    void end(const weft::Work&) override { std::cout << ']'; }
};

int main(int argc, char** argv) {
    weft::World world;
    world.spawn(Position{100}, Fuse{3});

    weft::Schedule schedule;
    schedule.add<fall>(weft::stage::update);
    schedule.add<burn>(weft::stage::update);
    schedule.add<explode>(weft::stage::update);

    schedule.measure();
    schedule.run(world, 1.0 / 60);
    for (const weft::SystemInfo& system : schedule.systems()) {
        std::cerr << system.name << " took " << system.seconds * 1e6 << " us\n";
    }

    weft::ChromeTrace trace;
    schedule.set_profiler(&trace);
    schedule.run(world, 1.0 / 60);
    if (argc > 1 && !(std::ofstream{argv[1]} << trace.to_json() << std::flush)) {
        std::cerr << "Cannot write " << argv[1] << '\n';
        return 1;
    }

    Printer printer;
    schedule.set_profiler(&printer);
    schedule.run(world, 1.0 / 60);
    schedule.set_profiler(nullptr);

    std::cout << '\n' << schedule.to_graphviz();
}
