// Random operations on a world and on a plain model of it, which must agree after each one.

#include "model.hpp"

#include <rapidcheck.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <sstream>
#include <string>
#include <tuple>

#include <support/components.hpp>
#include <support/errors.hpp>
#include <support/validator.hpp>

namespace {

using namespace support;
using weft::ChildOf;
using weft::Entity;

template <class Storage>
struct Gauge {
    int points = 0;
};

struct Follows {};

}  // namespace

template <class Storage>
inline constexpr weft::Traits weft::traits<Gauge<Storage>>{.sparse = Storage::sparse, .tracked = true};

namespace {

/// An operation and its operands, each of which is taken modulo the number of choices.
using Step = std::array<std::uint8_t, 4>;

template <class T>
T make(int value) {
    if constexpr (std::is_empty_v<T>) {
        return {};
    } else if constexpr (requires { T::text; }) {
        return {std::to_string(value) + " is too long for a string to hold without allocating"};
    } else {
        return {value};
    }
}

template <class T>
int read([[maybe_unused]] const T& component) {
    if constexpr (std::is_empty_v<T>) {
        return 0;
    } else if constexpr (requires { T::text; }) {
        return std::stoi(component.text);
    } else {
        return component.points;
    }
}

void require(bool agreed, const char* about) {
    if (!agreed) RC_FAIL(std::string{"The world and its model disagree about "} + about);
}

/// What the bulk calls work on: whole tables, so that only the changed type decides which path they take.
using Labelled = weft::Query<weft::With<Label<InTable>>>;

/// The calls about one component type, so that the rest of the test need not be compiled for each.
struct TypeCalls {
    void (*set)(weft::World&, Entity, int);
    bool (*remove)(weft::World&, Entity);
    std::size_t (*set_all)(weft::World&, const Labelled&, int);
    std::size_t (*remove_all)(weft::World&, const Labelled&);
    void (*queue_set)(weft::Commands&, Entity, int);
    std::optional<int> (*value)(const weft::World&, Entity);
    void (*connect)(weft::World&, model::Type, model::Log&, std::vector<weft::Subscription>&);
};

template <class T>
constexpr TypeCalls calls_for{
    [](weft::World& world, Entity entity, int value) { world.set(entity, make<T>(value)); },
    [](weft::World& world, Entity entity) { return world.remove<T>(entity); },
    [](weft::World& world, const Labelled& query, int value) { return world.set_all(query, make<T>(value)); },
    [](weft::World& world, const Labelled& query) { return world.remove_all<T>(query); },
    [](weft::Commands& commands, Entity entity, int value) { commands.set(entity, make<T>(value)); },
    [](const weft::World& world, Entity entity) {
        const T* component = world.try_get<T>(entity);
        return component != nullptr ? std::optional{read(*component)} : std::nullopt;
    },
    [](weft::World& world, model::Type type, model::Log& log, std::vector<weft::Subscription>& hooks) {
        const auto noting = [&](const char* moment) {
            return [&log, type, moment](Entity entity, const T& value) {
                log.insert(model::entry(moment, type, entity, std::to_string(read(value))));
            };
        };
        hooks.push_back(world.on_add<T>(noting("add")));
        hooks.push_back(world.on_remove<T>(noting("remove")));
        hooks.push_back(world.on_set<T>([&log, type](Entity entity, const T& old, const T& now) {
            log.insert(model::entry("set", type, entity,
                                    std::to_string(read(old)) + '>' + std::to_string(read(now))));
        }));
    }};

/// `text` and `Disabled` stay in tables, so that sparse values meet entities that move.
template <class Storage>
class Trial {
public:
    Trial() {
        schedule_.add(weft::stage::update,
                      [this](weft::Query<weft::Added<Tracked>, weft::IncludeDisabled> added,
                             weft::Query<weft::Changed<Tracked>, weft::IncludeDisabled> changed,
                             weft::Removed<Tracked> removed) {
                          added.each([&](Entity entity) { seen_[0].insert(entity); });
                          changed.each([&](Entity entity) { seen_[1].insert(entity); });
                          for (const Entity entity : removed) seen_[2].insert(entity);
                      });
        look();
    }

    void apply(Step step) {
        constexpr Operation operations[] = {
            &Trial::spawn, &Trial::spawn, &Trial::spawn_many,   &Trial::clone,      &Trial::despawn,
            &Trial::set,   &Trial::set,   &Trial::set_two,      &Trial::remove,     &Trial::remove,
            &Trial::link,  &Trial::link,  &Trial::unlink,       &Trial::write,      &Trial::queue,
            &Trial::look,  &Trial::tidy,  &Trial::switch_hooks, &Trial::change_all, &Trial::top_down};
        // Mostly the newest handles, which are the likeliest to be alive.
        const auto pick = [&](std::size_t choice) {
            return handles_[handles_.size() - 1 -
                            choice % std::min<std::size_t>(handles_.size(), choice < 200 ? 8 : 56)];
        };
        entity_ = pick(step[1]);
        other_ = pick(step[2]);
        choice_ = step[3];
        (this->*operations[step[0] % std::size(operations)])();
        compare();
    }

    void finish() {
        look();
        world_ = weft::World{};
        clear_model();
        compare_logs();
    }

private:
    using Operation = void (Trial::*)();
    using Number = Health<Storage>;
    using Text = Label<InTable>;
    using Tracked = Gauge<Storage>;
    using Flag = Frozen<Storage>;
    static constexpr TypeCalls calls[] = {calls_for<Number>, calls_for<Text>, calls_for<Tracked>,
                                          calls_for<Flag>, calls_for<weft::Disabled>};

    [[nodiscard]] model::Type type() const { return static_cast<model::Type>(choice_ % model::type_count); }
    [[nodiscard]] model::Kind kind() const { return static_cast<model::Kind>(choice_ % model::kind_count); }
    int fresh_value(model::Type of) { return of <= model::gauge ? ++values_ : 0; }

    void born(Entity entity, const std::map<model::Type, int>& values) {
        require(entity && std::ranges::find(handles_, entity) == handles_.end(), "whether a handle is new");
        handles_.push_back(entity);
        model_.entities[entity];
        for (const auto& [its_type, value] : values) model_.set(entity, its_type, value);
    }

    void spawn() {
        const int value = ++values_;
        if (choice_ % 3 == 0) return born(world_.spawn(), {});
        if (choice_ % 3 == 1)
            return born(world_.spawn(Number{value}, Flag{}), {{model::number, value}, {model::flag, 0}});
        born(world_.spawn(make<Text>(value), Tracked{value}), {{model::text, value}, {model::gauge, value}});
    }

    void spawn_many() {
        const auto row = [&](std::size_t i) {
            return std::tuple{Tracked{values_}, Number{static_cast<int>(i)}};
        };
        // Now and then, enough to fill more than one block of change marks.
        for (int i = 0; const Entity entity : world_.spawn_many(choice_ < 250 ? choice_ % 4 : 140, row)) {
            born(entity, {{model::gauge, values_}, {model::number, i++}});
        }
    }

    /// Runs the action, which must be an error exactly if it is not allowed.
    template <class Action>
    static bool attempt(bool allowed, Action action) {
        require(error_of(action).empty() == allowed, "whether a call is an error");
        return allowed;
    }

    void clone() {
        Entity copy;
        if (!attempt(model_.alive(entity_), [&] { copy = world_.clone(entity_); })) return;
        const model::World::Record original = model_.entities.at(entity_);
        born(copy, original.values);
        for (const model::Kind each : {model::child_of, model::follows}) {
            if (original.target[each]) model_.link(each, copy, original.target[each]);
        }
    }

    void despawn() { require(world_.despawn(entity_) == model_.despawn(entity_), "despawn()"); }

    void set() {
        const int value = fresh_value(type());
        if (!attempt(model_.alive(entity_), [&] { calls[type()].set(world_, entity_, value); })) return;
        model_.set(entity_, type(), value);
    }

    void set_two() {
        const int value = ++values_;
        if (!attempt(model_.alive(entity_), [&] { world_.set(entity_, make<Text>(value), Tracked{value}); }))
            return;
        for (const model::Type each : {model::text, model::gauge}) model_.set(entity_, each, value);
    }

    void remove() {
        if (choice_ < 220) {
            return require(calls[type()].remove(world_, entity_) == model_.remove(entity_, type()),
                           "remove()");
        }
        const bool had_number = model_.remove(entity_, model::number);
        const bool had_text = model_.remove(entity_, model::text);
        require(world_.remove<Number, Text>(entity_) == (had_number || had_text), "removing two types");
    }

    void change_all() {
        Entities chosen;
        for (const auto& [entity, record] : model_.entities) {
            if (record.values.contains(model::text) && !record.values.contains(model::disabled))
                chosen.push_back(entity);
        }
        const Labelled query = world_.query<weft::With<Text>>();
        const int value = fresh_value(type());
        if (choice_ < 140) {
            require(calls[type()].set_all(world_, query, value) == chosen.size(), "set_all()");
            for (const Entity entity : chosen) model_.set(entity, type(), value);
        } else if (choice_ < 210) {
            require(calls[type()].remove_all(world_, query) == chosen.size(), "remove_all()");
            for (const Entity entity : chosen) model_.remove(entity, type());
        } else {
            require(world_.despawn_all(query) == chosen.size(), "despawn_all()");
            for (const Entity entity : chosen) model_.despawn(entity);
        }
    }

    // Each gauge takes its parent's points, so a wrong order or a wrong row leaves a wrong value.
    void top_down() {
        const auto gauges = world_.query<Tracked, weft::IncludeDisabled>();
        world_.links<ChildOf>().top_down(world_.query<const Tracked, weft::IncludeDisabled>(), gauges,
                                         [](const Tracked& parent, Tracked& child) { child = parent; });
        for (const auto& [entity, record] : model_.entities) {
            Entity top = entity;
            const auto parent = [&] { return model_.entities.at(top).target[model::child_of]; };
            while (model_.value(top, model::gauge) && model_.value(parent(), model::gauge)) top = parent();
            if (top != entity) model_.write(entity, model::gauge, *model_.value(top, model::gauge));
        }
    }

    void link() {
        const auto action = [&] {
            kind() == model::child_of ? world_.link<ChildOf>(entity_, other_)
                                      : world_.link<Follows>(entity_, other_);
        };
        if (attempt(model_.may_link(kind(), entity_, other_), action)) model_.link(kind(), entity_, other_);
    }

    void unlink() {
        const bool cut =
            kind() == model::child_of ? world_.unlink<ChildOf>(entity_) : world_.unlink<Follows>(entity_);
        require(cut == model_.unlink(kind(), entity_), "unlink()");
    }

    void write() {
        const int value = ++values_;
        if (Tracked* gauge = world_.try_get<Tracked>(entity_)) gauge->points = value;
        if (model_.value(entity_, model::gauge)) model_.write(entity_, model::gauge, value);
        if (choice_ % 2 == 0) return;
        world_.each([&](weft::Mut<Tracked> gauge, const Flag* flag) {
            if (flag != nullptr || gauge->points % 5 == 0) gauge.write().points = value;
        });
        for (const auto& [entity, record] : model_.entities) {
            const auto& has = record.values;
            if (!has.contains(model::gauge) || has.contains(model::disabled)) continue;
            if (has.contains(model::flag) || has.at(model::gauge) % 5 == 0)
                model_.write(entity, model::gauge, value);
        }
    }

    void queue() {
        const int value = fresh_value(type());
        weft::Commands commands;
        commands.despawn(other_);
        calls[type()].queue_set(commands, entity_, value);
        const bool despawned = model_.despawn(other_);
        const bool reached = model_.alive(entity_);
        if (reached) model_.set(entity_, type(), value);
        require(commands.apply(world_) == std::size_t{!despawned} + std::size_t{!reached},
                "skipped commands");
    }

    void look() {
        seen_ = {};
        schedule_.run(world_, 0);
        require(std::ranges::equal(seen_[0], std::exchange(model_.added, {})), "Added");
        require(std::ranges::equal(seen_[1], std::exchange(model_.changed, {})), "Changed");
        require(seen_[2] == std::exchange(model_.removed, {}), "Removed");
    }

    void clear_model() {
        while (!model_.entities.empty()) model_.despawn(model_.entities.begin()->first);
    }

    void tidy() {
        if (choice_ % 8 == 0) {
            world_.clear();
            return clear_model();
        }
        choice_ % 2 == 0 ? world_.reserve<Number, Flag>(choice_) : world_.shrink_to_fit();
    }

    template <class Kind>
    void connect_links(model::Kind its_kind) {
        const auto noting = [&](const char* moment) {
            return [this, its_kind, moment](Entity source, Entity target) {
                log_.insert(model::entry(moment, its_kind, source, to_string(target)));
            };
        };
        hooks_.push_back(world_.on_link<Kind>(noting("link")));
        hooks_.push_back(world_.on_unlink<Kind>(noting("unlink")));
    }

    // Types without hooks take other paths.
    void switch_hooks() {
        if (!hooks_.empty()) return hooks_.clear();
        for (std::uint8_t each = 0; each < model::type_count; ++each) {
            calls[each].connect(world_, static_cast<model::Type>(each), log_, hooks_);
        }
        connect_links<ChildOf>(model::child_of);
        connect_links<Follows>(model::follows);
    }

    void compare_logs() {
        if (hooks_.empty()) model_.log.clear();
        require(std::exchange(log_, {}) == std::exchange(model_.log, {}), "the calls of hooks");
    }

    void compare_links(Entity entity, const model::World::Record& record) const {
        const weft::TypeId kinds[] = {weft::type_id<ChildOf>(), weft::type_id<Follows>()};
        for (const model::Kind each : {model::child_of, model::follows}) {
            require(world_.target(entity, kinds[each]) == record.target[each], "a target");
            require(std::ranges::equal(world_.sources(entity, kinds[each]), record.sources[each]), "sources");
        }
    }

    void compare() {
        require_intact(world_);
        compare_logs();
        require(world_.size() == model_.entities.size(), "size()");
        for (const Entity entity : {entity_, other_}) {
            require(world_.alive(entity) == model_.alive(entity), "alive()");
        }
        std::multiset<Entity> expected;
        for (const auto& [entity, record] : model_.entities) {
            std::map<model::Type, int> values;
            for (std::uint8_t each = 0; each < model::type_count; ++each) {
                if (const auto value = calls[each].value(world_, entity))
                    values[static_cast<model::Type>(each)] = *value;
            }
            require(values == record.values, "components");
            compare_links(entity, record);
            if (values.contains(model::number) && !values.contains(model::flag) &&
                !values.contains(model::disabled)) {
                expected.insert(entity);
            }
        }
        std::multiset<Entity> found;
        for (const auto [entity, number, text] : query_) {
            found.insert(entity);
            require(&number == world_.try_get<Number>(entity) && text == world_.try_get<Text>(entity),
                    "an item");
        }
        require(found == expected && query_.count() == expected.size(), "a query's matches");
    }

    model::World model_;
    model::Log log_;
    std::array<std::multiset<Entity>, 3> seen_;
    weft::World world_;
    weft::Schedule schedule_;
    std::vector<weft::Subscription> hooks_;
    weft::Query<Entity, const Number, weft::Optional<const Text>, weft::Without<Flag>> query_ =
        world_.query<Entity, const Number, weft::Optional<const Text>, weft::Without<Flag>>();
    /// Every handle ever issued, after the null one.
    Entities handles_{Entity{}};
    int values_ = 0;
    // The operands of the running operation.
    Entity entity_;
    Entity other_;
    std::size_t choice_ = 0;
};

STORAGE_SUITE(Model);

TYPED_TEST(Model, AgreesWithTheWorldAfterEveryRandomOperation) {
    const auto property = [] {
        const auto step = rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint32_t>());
        Trial<TypeParam> trial;
        for (const std::uint32_t bits : *rc::gen::container<std::vector<std::uint32_t>>(step)) {
            trial.apply(std::bit_cast<Step>(bits));
        }
        trial.finish();
    };
    // RC_PARAMS="seed=2 max_success=5000" explores further.
    rc::detail::TestParams parameters = rc::detail::configuration().testParams;
    if (std::getenv("RC_PARAMS") == nullptr) {
        parameters.seed = 1;
        parameters.maxSuccess = 60;
        parameters.maxSize = 200;
    }
    const rc::detail::TestResult result =
        rc::detail::checkTestable(property, rc::detail::TestMetadata{}, parameters);
    std::ostringstream report;
    rc::detail::printResultMessage(result, report);
    EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << report.str();
}

}  // namespace
