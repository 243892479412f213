// The program that gdb stops in `look`, to print its variables as commands.gdb says.

#include <string>
#include <utility>

#include <weft/weft.hpp>

namespace game {

struct Position {
    float x, y;
};
WEFT_FIELDS(Position, x, y);

struct Shield {
    int strength;
};

struct Target {
    weft::Entity entity;
};

}  // namespace game

template <>
inline constexpr weft::Traits weft::traits<game::Shield>{.sparse = true, .switchable = true};

namespace {

struct Frozen {};

struct Secret {
    int number;
};

}  // namespace

void look() {}

int main() {
    weft::World first;
    first.despawn(first.spawn());
    const weft::Entity hero = first.spawn(weft::Name{"Ada"}, game::Position{1, 2}, game::Shield{3});
    first.spawn(game::Target{hero}, Frozen{}, Secret{7});
    first.despawn(first.spawn(game::Shield{4}));
    first.switch_off<game::Shield>(hero);
    weft::World world = std::move(first);

    [[maybe_unused]] const weft::Entity nobody;
    const weft::Result<> done;
    const weft::Result<int> number = 5;
    const weft::Result<int> refused = weft::Error{"the file is damaged"};
    const weft::Value position = weft::value_of(world.get<game::Position>(hero));
    const weft::ConstValue x = position["x"];
    const weft::ConstValue name = world.value(hero, weft::type_id<weft::Name>())["value"];
    look();
}
