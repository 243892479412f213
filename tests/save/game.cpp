#include "game.hpp"

#include <algorithm>
#include <fstream>
#include <sstream>

namespace game {

const weft::Schema& schema() {
    static const weft::Schema all = [] {
        weft::Schema it;
        it.component<Position>("position");
        it.component<Health>("health");
        it.component<Poison>("poison");
        it.component<Target>("target");
        it.component<Bag>("bag");
        it.component<Player>("player");
        it.resource<Score>("score");
        it.event<Hit>("hit");
        it.local<std::int32_t>("count");
        it.link<Follows>("follows");
        return it;
    }();
    return all;
}

weft::Schedule make_schedule() {
    weft::Schedule schedule;
    const auto add = [&](const char* name, auto system) {
        schedule.add(weft::stage::fixed_update, system).name(name);
    };
    add("hurt", [](weft::EventReader<Hit> hits, weft::Query<Health> living) {
        for (const Hit& hit : hits) {
            living.each([&](weft::Entity entity, Health& health) {
                health.points -= entity == hit.victim ? hit.damage : 0;
            });
        }
    });
    add("watch", [](weft::Query<const Health, weft::Changed<Health>> changed, weft::Removed<Health> removed,
                    weft::Local<std::int32_t> runs, weft::Res<Score> score) {
        score->points += changed.count() * static_cast<std::uint64_t>(++*runs);
        for (const weft::Entity gone : removed) score->points += gone.bits() % 7;
    });
    add("attack",
        [](const Target& target, weft::EventWriter<Hit> hits) { hits.send(Hit{target.entity, 10}); });
    add("breed", [](weft::Entity entity, Poison& poison, weft::Commands& commands) {
        if (--poison.turns != 0) return;
        commands.despawn(entity);
        commands.spawn(Health{1}, Poison{2});
    });
    return schedule;
}

weft::World make_world() {
    weft::World world;
    world.set_resource(Score{1ULL << 60U});
    world.set_resource(weft::Random{7});
    const weft::Entity hero =
        world.spawn(weft::Name{"hero"}, Position{0.1F, -2}, Health{}, Player{}, Texture{});
    world.set(hero, Bag{{{"rope", 1}, {"épée", 2}}, {{1, 2}, {3, 4}}, Team::blue, {true, false}, 2.5});
    const weft::Entity wolf = world.spawn(Position{5, 5}, Target{hero});
    const weft::Entity rat = world.spawn(Position{6, 6}, Target{});
    const weft::Entity gone[] = {world.spawn(), world.spawn(Player{})};
    const weft::Entity torch = world.spawn(weft::Disabled{});
    world.spawn(Health{5}, Poison{3});
    world.set(rat, Poison{200});
    world.set(wolf, Poison{100});
    world.link<Follows>(rat, hero);
    world.link<Follows>(wolf, hero);
    world.link<weft::ChildOf>(torch, hero);
    const weft::Entity loner = world.spawn(Health{});
    weft::Schedule schedule = make_schedule();
    for (int step = 0; step < 4; ++step) schedule.step(world);
    world.remove<Health>(loner);
    for (const weft::Entity entity : gone) world.despawn(entity);
    return world;
}

weft::Result<> transfer(bool json, const weft::World& from, const weft::Schema& saved_with, weft::World& to,
                        const weft::Schema& loaded_with, const weft::LoadOptions& options) {
    return json ? weft::from_json(to, loaded_with, weft::to_json(from, saved_with), options)
                : weft::from_binary(to, loaded_with, weft::to_binary(from, saved_with), options);
}

std::string differences(const weft::World& left, const weft::World& right, const weft::Schema& with) {
    std::string lines;
    for (const weft::Difference& difference : weft::diff(left, right, with))
        lines += to_string(difference) + '\n';
    return lines;
}

Folder::Folder() {
    std::string name = testing::UnitTest::GetInstance()->current_test_info()->name();
    std::replace(name.begin(), name.end(), '/', '-');
    path = "scratch-" + name;
    std::filesystem::remove_all(path);
    std::filesystem::create_directory(path);
}

Folder::~Folder() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
}

std::string contents(const std::filesystem::path& path) {
    std::ostringstream text;
    text << std::ifstream{path, std::ios::binary}.rdbuf();
    return text.str();
}

}  // namespace game
