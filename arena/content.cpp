// Weft checks the syntax, keys and types of the files. What is left is whether the values make sense.
#include "content.hpp"

#include <sstream>

#include "features/levels.hpp"
#include "features/loot.hpp"
#include "features/quickbar.hpp"
#include "features/status_effects.hpp"
#include "features/targeting.hpp"
#include "features/waves.hpp"

namespace arena {
namespace {

/// Checks one entry of one file, and throws at the first mistake.
struct Checker {
    const std::filesystem::path& folder;
    std::string file;
    std::string entry;

    void that(const std::string& field, const Result<>& fine) const {
        if (fine) return;
        const std::string place = field.empty() ? entry : entry + "." + field;
        throw Error{(folder / file).string() + ": " + place + ": " + fine.error().message};
    }

    void within(const std::string& field, double value, double least, double most) const {
        if (value >= least && value <= most) return;
        std::ostringstream message;
        message.precision(7);
        message << value << " is not from " << least << " to " << most << ".";
        that(field, Error{message.str()});
    }

    void image(const std::string& field, Id name) const {
        const auto picture = media::Assets{folder.string()}.load<media::Image>(name);
        if (!picture) that(field, picture.error());
        if ((*picture)->width() == 32 && (*picture)->height() == 16) return;
        that(field, Error{std::string{"'"}.append(name.text()).append("' is not 32 by 16 pixels.")});
    }

    template <class Exists>
    void weights(const std::string& field, const Weights& shares, Exists exists) const {
        if (shares.empty()) that(field, Error{"it needs at least one name."});
        for (const auto& [name, share] : shares) {
            that(field, exists(name));
            within(std::string{field}.append(".").append(name), share, 1, 100'000);
        }
    }
};

template <class Definition, class Check>
const Table<Definition>& load_table(App& app, const std::filesystem::path& folder, const char* file,
                                    Check check) {
    auto rows = load_definitions<typename Table<Definition>::Rows>(folder / file).value();
    for (const auto& [name, row] : rows) check(Checker{folder, file, name}, row);
    return app.set_resource(Table<Definition>{file, std::move(rows)});
}

void load_tables(App& app, const std::filesystem::path& folder) {
    const auto& effects =
        load_table<Effect>(app, folder, "effects.json", [](const Checker& check, const Effect& effect) {
            check.within("seconds", effect.seconds, 0.01, 3600);
            check.within("stacks", effect.stacks, 1, 100);
            check.within("damage_per_second", effect.damage_per_second, 0, 1e6);
        });
    const auto& abilities =
        load_table<Ability>(app, folder, "abilities.json", [&](const Checker& check, const Ability& ability) {
            check.image("image", ability.image);
            check.that("strike.status", effects.check_if_set(ability.strike.status));
            check.within("strike.damage", ability.strike.damage, 0, 1e6);
            check.within("strike.healing", ability.strike.healing, 0, 1e6);
            if (ability.shape == Shape::self && ability.strike.damage > 0) {
                check.that("shape", Error{"it would damage its own caster. Choose bolt, shell or burst."});
            }
            check.within("cooldown", ability.cooldown, 0, 3600);
            check.within("range", ability.range, 1, 10'000);
            check.within("speed", ability.speed, 1, 10'000);
            check.within("radius", ability.radius, 0, 10'000);
        });
    const auto& items =
        load_table<Item>(app, folder, "items.json", [&](const Checker& check, const Item& item) {
            check.image("image", item.image);
            check.that("ability", abilities.check_if_set(item.ability));
            check.within("stack", item.stack, 1, 999);
            if (!is_set(item.ability) && item.slot == Slot::none) {
                check.that("", Error{"an item needs an \"ability\" or a \"slot\"."});
            }
        });
    load_table<Loot>(app, folder, "loot.json", [&](const Checker& check, const Loot& loot) {
        check.within("chance", loot.chance, 0, 1);
        check.within("rolls", loot.rolls, 1, 100);
        check.weights("items", loot.items, [&](const std::string& name) { return items.check(name); });
    });
}

/// Whether it can move, be seen and be killed.
Result<> check_creature(const World& world, const std::string& name, Entity sample) {
    if (!world.has<Transform, Motion, Collider, Look, Intent, Stats, BaseStats, Health>(sample)) {
        return Error{
            "'" + name +
            "' needs each of transform, motion, collider, look, intent, stats, base_stats and health."};
    }
    if (world.get<BaseStats>(sample).health > 0) return {};
    return Error{"'" + name + "' needs a base_stats.health above 0."};
}

/// The features' `validate` rules check the names in a prefab as it spawns, as they do those in a save.
/// Returns the entity that each prefab gave.
Table<Entity> load_prefabs(Game& game, const std::filesystem::path& folder) {
    Table<Entity> samples{"prefabs.json"};
    Prefabs& prefabs = game.app.set_resource(Prefabs{game.schema});
    prefabs.load(folder / samples.file).value();
    for (const std::string& name : prefabs.names()) {
        const Checker check{folder, samples.file, name};
        const Result<Instance> sample = instantiate(game.world, prefabs.get(name));
        if (!sample) check.that("", sample.error());
        samples.rows[name] = sample->root();
        if (const Look* look = game.world.try_get<Look>(sample->root()))
            check.image("look.image", look->image);
    }

    const Checker check{folder, samples.file, "hero"};
    check.that("", samples.check("hero"));
    check.that("", check_creature(game.world, "hero", samples["hero"]));
    if (!game.world.has<Hero, Caster, Respawns, Targeting, Inventory, Quickbar, Experience>(
            samples["hero"])) {
        check.that(
            "",
            Error{"it needs each of hero, caster, respawns, targeting, inventory, quickbar and experience."});
    }
    return samples;
}

void load_waves(Game& game, const std::filesystem::path& folder, const Table<Entity>& samples) {
    const auto may_arrive = [&](const std::string& name) -> Result<> {
        if (Result<> found = samples.check(name); !found) return found;
        if (game.world.has<Hero>(samples[name])) return Error{"'" + name + "' would be a second hero."};
        return game.world.has<Health>(samples[name]) ? check_creature(game.world, name, samples[name])
                                                     : Result<>{};
    };
    const auto may_fight = [&](const std::string& name) {
        const Result<> known = may_arrive(name);
        return known ? check_creature(game.world, name, samples[name]) : known;
    };
    const char* const file = "waves.json";
    auto waves = load_definitions<std::vector<Wave>>(folder / file).value();
    if (waves.empty()) Checker{folder, file, "[]"}.that("", Error{"there must be at least one wave."});
    for (std::size_t index = 0; index < waves.size(); ++index) {
        const Checker check{folder, file, std::string{"["}.append(std::to_string(index)).append("]")};
        const Wave& wave = waves[index];
        check.within("seconds", wave.seconds, 1, 3600);
        check.within("horde", wave.horde, 0, largest_horde);
        check.within("per_second", wave.per_second, 0, largest_horde);
        check.weights("enemies", wave.enemies, may_fight);
        for (const std::string& name : wave.arrivals) check.that("arrivals", may_arrive(name));
    }
    game.app.set_resource(Waves{std::move(waves)});
}

}  // namespace

void load_content(Game& game, const std::filesystem::path& folder) {
    game.app.set_resource(media::Assets{folder.string()});
    load_tables(game.app, folder);
    load_waves(game, folder, load_prefabs(game, folder));
}

}  // namespace arena
