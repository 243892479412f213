// The C++ twin of the classes in test_saves.py. It loads a save that Python wrote, prints its hash, changes
// it with typed code, saves it again and prints the new hash.

#include <array>
#include <cstdint>
#include <iostream>

#include <weft/save.hpp>

namespace twin {

enum class Mood : std::int32_t { calm = 0, angry = 5 };
WEFT_ENUM(Mood, calm, angry);

struct Position {
    double x = 0;
    double y = 0;
};
WEFT_FIELDS(Position, x, y);

struct Unit {
    bool awake = true;
    std::uint8_t level = 1;
    std::int64_t gold = 0;
    float speed = 0;
    Mood mood = Mood::calm;
    weft::Entity friend_of{};
    std::array<std::int16_t, 3> slots{};
    Position home{};
};
WEFT_FIELDS(Unit, awake, level, gold, speed, mood, friend_of, slots, home);

struct Frozen {};

struct Owes {
    std::int64_t amount = 0;
};
WEFT_FIELDS(Owes, amount);

}  // namespace twin

template <>
inline constexpr weft::LinkTraits weft::link_traits<twin::Owes>{.many = true, .data = true};

int main(int count, char** arguments) {
    using namespace twin;
    if (count != 3) {
        std::cerr << "Usage: weft-python-twin FROM TO\n";
        return 2;
    }
    weft::Schema schema;
    schema.component<Position>("position");
    schema.component<Unit>("unit");
    schema.component<Frozen>("frozen");
    schema.link<Owes>("owes");

    weft::World world;
    weft::load_file(world, schema, arguments[1]).value();
    std::cout << weft::hash(world, schema) << '\n';

    const weft::Entity ada = world.find("Ada");
    Unit& unit = world.get<Unit>(ada);
    unit.gold += world.link_data<Owes>(unit.friend_of, ada)->amount;
    unit.slots[2] = static_cast<std::int16_t>(world.resource<weft::Random>().between(0, 1000));
    unit.mood = Mood::angry;
    world.link<weft::ChildOf>(world.spawn(weft::Name{"Cy"}, Position{unit.home}, Frozen{}), ada);

    weft::save_file(world, schema, arguments[2]).value();
    std::cout << weft::hash(world, schema) << '\n';
}
