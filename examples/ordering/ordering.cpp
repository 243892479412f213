// Priorities and ordering: before and after come first, then priority, then the order of adding.

#include <iostream>

#include <weft/weft.hpp>

struct Enemy {};
struct Game {
    bool paused = false;
};

void think() {
    std::cout << " think";
}
void walk() {
    std::cout << " walk";
}
void collide() {
    std::cout << " collide";
}

void reinforce(weft::Local<int> waves, weft::Commands& commands) {
    ++*waves;
    for (int i = 0; i < *waves; ++i) commands.spawn(Enemy{});
    std::cout << " reinforce";
}

void count(weft::Query<const Enemy> enemies) {
    std::cout << " count=" << enemies.count();
}

int main() {
    weft::World world;
    world.set_resource(Game{});

    weft::Schedule schedule;
    const weft::Stage update = weft::stage::update;
    schedule.add<collide>(update).group("physics").after("walk").priority(100);
    schedule.add<walk>(update).group("physics");
    schedule.add<think>(update).priority(10);
    const weft::System spawner =
        schedule.add<reinforce>(update).run_if([](weft::Res<const Game> game) { return !game->paused; });
    // Without sync_before, it would not see this frame's enemies.
    schedule.add<count>(update).after(spawner).sync_before();

    const auto frame = [&](const char* title) {
        std::cout << title << ':';
        schedule.run(world, 1.0 / 60);
        std::cout << '\n';
    };
    frame("first");
    frame("second");

    world.resource<Game>().paused = true;
    schedule.disable("physics");
    frame("paused");
}
