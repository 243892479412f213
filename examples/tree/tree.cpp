// Prints any described entity as a tree, knowing none of its types.

#include <iostream>
#include <map>

#include <weft/weft.hpp>

void print(const std::string& indent, std::string_view name, const weft::ConstValue& value) {
    const weft::ValueKind kind = value.type().kind();
    std::cout << indent << name << (value.size() == 0 ? ": " + to_string(value) : "") << '\n';
    const std::vector<weft::ConstValue> parts = value.parts();
    for (std::size_t i = 0; i < parts.size(); ++i) {
        std::string label = std::to_string(i);
        if (kind == weft::ValueKind::record) label = value.type().fields()[i].name;
        if (kind == weft::ValueKind::map) label = to_string(value.keys()[i]);
        if (kind == weft::ValueKind::variant) label = value.alternative();
        print(indent + "  ", label, parts[i]);
    }
}

void print(const weft::World& world, weft::Entity entity) {
    std::cout << to_string(entity) << '\n';
    for (const weft::TypeId type : world.components(entity)) {
        if (type.described()) print("  ", type.name(), world.value(entity, type));
    }
}

enum class Team { red, blue };
WEFT_ENUM(Team, red, blue);

struct Ship {
    std::vector<weft::Entity> crew;
    std::map<std::string, float> cargo;
};
WEFT_FIELDS(Ship, crew, cargo);

int main() {
    weft::World world;
    const Ship ship{{world.spawn(), world.spawn()}, {{"oil", 2.5F}, {"rope", 40.F}}};
    print(world, world.spawn(weft::Name{"Argo"}, ship, Team::blue));
}
