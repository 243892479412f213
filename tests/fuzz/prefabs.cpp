// The target for prefabs and definitions.

#include "oracles.hpp"
#include "specimen.hpp"
#include "target.hpp"

namespace fuzz {
namespace {

constexpr std::string_view earlier_file = R"({"stock": {"children": [{"name": "part"}]}})";

constexpr std::string_view family = R"({
"ship": {"components": {"life": {"left": 3}, "place": {"across": 1, "z": 2}, "weft.name": "hero", "gone": 1},
  "links": {"follows": "gun"},
  "children": [{"name": "gun", "components": {"burn": {"by": "root"}, "marked": {}},
                "children": [{"name": "tip", "links": {"tails": "parent"}}]}, {"extends": "stock"}]},
// A comment.
"fleet": {"extends": ["ship", "stock"], "components": {"life": null, "spot": {"y": 2.5}},
  "links": {"follows": null},
  "children": [{"name": "part", "remove": true}, {"name": "gun", "components": {"burn": {"turns": 0}}},
               {"name": "escort", "extends": "ship", "links": {"follows": "escort/gun/tip"}},]}})";

constexpr std::string_view references = R"({
"a": {"components": {"kit": {"pal": "x", "grudges": [["x", 1], ["y", 2], ["self", 3]], "mood": ["sad"]}},
      "children": [{"name": "x"}, {"name": "y"}]},
"b": {"extends": "a", "children": [{"name": "x", "remove": true}, {"name": "y", "remove": true}]}})";

constexpr std::string_view standard_types = R"({
"a": {"components": {"squad": {"orders": [{"Walk": {"x": 1}}, {"Attack": {"target": "x"}}, "Idle"], "seen": ["x", "y"],
                               "perks": [true, false, true], "banner": [1, "b"], "rank": 7},
                     "camp": {"gate": [1, true], "rolls": [2, 2], "debts": {"a": 1}, "guards": ["y"], "loot": {"1": 2}}},
      "children": [{"name": "x"}, {"name": "y"}]},
"b": {"extends": "a", "components": {"squad": {"banner": {"0": 2}}, "camp": {"loot": "0", "stance": "roam"}},
      "children": [{"name": "x", "remove": true}, {"name": "y", "remove": true}]}})";

constexpr std::string_view definitions = R"({
"a": {"text": {"hex": "ff00"}, "big": "-9007199254740993", "real": "nan:7ff8000000000001", "flags": [true, false],
      "bits": [true], "route": [{"x": 1e-3, "y": "-inf"}], "mood": [null], "pal": "null"},
"b": {"named": {"\u00e9": 2}, "moods": {"glad": 1.0, "7": 2}, "evens": {"6": [-1]}, "grudges": {"1v1": 0},
      "tree": {"twigs": [{"twigs": [{}]}]}}})";

bool read_prefabs(std::string_view input, const weft::LoadOptions& options) {
    weft::Prefabs prefabs{schema()};
    require(prefabs.parse(earlier_file), "a sound file loads");
    if (const weft::Result<> parsed = prefabs.parse(input, options); !parsed) {
        require_readable(parsed.error());
        require(prefabs.names().size() == 1, "a refused file adds no prefab");
        return false;
    }
    weft::World world;
    std::size_t spawned = 0;
    for (const std::string& name : prefabs.names()) {
        const weft::Result<weft::Instance> instance = weft::instantiate(world, prefabs.get(name));
        if (!instance) require(instance.error(), "an accepted prefab can be spawned");
        const weft::Entity child = instance->find("gun");
        require(!child || world.alive(child), "find() gives a living entity or null");
        spawned += prefabs.get(name).size();
    }
    require(world.size() == spawned, "a prefab spawns as many entities as it says");
    require_valid(world, schema());
    play(world);
    reloaded(world, schema(), false);
    return true;
}

bool read_definitions(std::string_view input, const weft::LoadOptions& options) {
    const auto kits = weft::parse_definitions<std::map<std::string, Kit>>(input, options);
    if (!kits) {
        require_readable(kits.error());
        return false;
    }
    weft::World world;
    for (const auto& [name, kit] : *kits) world.spawn(weft::Name{name}, kit);
    reloaded(world, schema(), true);
    return true;
}

bool run(std::string_view input) {
    std::vector<std::string> unknown;
    const weft::LoadOptions options{.limits = limits, .unknown = input.size() % 4 == 0 ? &unknown : nullptr};
    const bool as_prefabs = read_prefabs(input, options);
    return read_definitions(input, options) || as_prefabs;
}

}  // namespace

const Target prefab{run, [] {
                        return std::vector{std::string{family}, std::string{references},
                                           std::string{standard_types}, std::string{definitions}};
                    }};

}  // namespace fuzz
