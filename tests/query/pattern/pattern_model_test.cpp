// Compares random patterns with brute force over a plain model, while the world changes at random. A world
// that was restored or loaded must also visit the matches in the same order.

#include <algorithm>
#include <array>
#include <cstdlib>
#include <vector>

#include <gtest/gtest.h>

#include <weft/save.hpp>

namespace {

// The number of a part or a kind is its index in the lists below.
template <int Number>
struct Part {};
template <int Number>
struct Kind {};

}  // namespace

template <>
inline constexpr weft::Traits weft::traits<Part<2>>{.sparse = true};
template <>
inline constexpr weft::Traits weft::traits<Part<3>>{.switchable = true};
template <>
inline constexpr weft::Traits weft::traits<Part<4>>{.sparse = true, .switchable = true};
template <>
inline constexpr weft::Traits weft::traits<Part<5>>{.transient = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<Kind<1>>{.acyclic = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<Kind<2>>{.many = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<Kind<3>>{.many = true, .symmetric = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<Kind<4>>{.acyclic = true, .many = true};

namespace {

using weft::Entity;
using weft::Pattern;
using weft::type_id;
using weft::World;

constexpr std::array parts{type_id<Part<0>>(),        type_id<Part<1>>(),     type_id<Part<2>>(),
                           type_id<Part<3>>(),        type_id<Part<4>>(),     type_id<Part<5>>(),
                           type_id<weft::Disabled>(), type_id<weft::Stowed>()};
constexpr std::size_t transient = 5;
constexpr std::size_t disabled = 6;
constexpr std::size_t stowed = 7;
constexpr std::array kinds{type_id<Kind<0>>(), type_id<Kind<1>>(), type_id<Kind<2>>(), type_id<Kind<3>>(),
                           type_id<Kind<4>>()};
constexpr std::size_t places = 14;
constexpr std::size_t most_variables = 4;

weft::Schema make_schema() {
    weft::Schema schema;
    schema.component<Part<0>>("part0");
    schema.component<Part<1>>("part1");
    schema.component<Part<2>>("part2");
    schema.component<Part<3>>("part3");
    schema.component<Part<4>>("part4");
    schema.link<Kind<0>>("kind0");
    schema.link<Kind<1>>("kind1");
    schema.link<Kind<2>>("kind2");
    schema.link<Kind<3>>("kind3");
    schema.link<Kind<4>>("kind4");
    return schema;
}

/// A bit for each place.
using Places = unsigned;

constexpr bool holds(Places set, std::size_t place) {
    return (set >> place & 1U) != 0;
}

/// Each place holds a living entity, and a despawned one is replaced at once.
struct Model {
    [[nodiscard]] Places reached(std::size_t kind, std::size_t from) const {
        Places found = targets[kind][from];
        for (Places before = 0; std::exchange(before, found) != found;) {
            for (std::size_t place = 0; place < places; ++place) {
                if (holds(found, place)) found |= targets[kind][place];
            }
        }
        return found;
    }

    Entity entities[places]{};
    Places has[parts.size()]{};
    Places off[parts.size()]{};
    Places targets[kinds.size()][places]{};
};

using Assignment = std::array<Entity, most_variables>;

/// A random pattern, and the same as a table of the pairs of places that each two variables may take.
class Question {
public:
    Question(weft::Random& random, const Model& model)
        : model_(model), count_(1 + random.below(most_variables)) {
        for (std::size_t v = 0; v < count_; ++v) variables_[v] = pattern_.variable();
        for (auto& row : allowed_) {
            for (auto& pairs : row) std::ranges::fill(pairs, ~0U);
        }
        for (std::size_t left = random.below(count_ + 3); left != 0; --left) {
            add_clause(random, random.below(10), random.below(count_));
        }
        for (std::size_t v = 0; v < count_; ++v) {
            if (random.chance(0.15)) {
                const std::size_t place = random.below(places);
                bindings_.push_back({variables_[v], model.entities[place]});
                limit(v, 1U << place);
                constrained_[v] = true;
            }
            while (!constrained_[v]) add_clause(random, random.below(6), v);
        }
        for (std::size_t v = 0; v < count_; ++v) {
            if (random.chance(0.2)) {
                pattern_.include_disabled(variables_[v]);
                continue;
            }
            if (!named_[v][disabled]) limit(v, ~model.has[disabled]);
            if (!named_[v][stowed]) limit(v, ~model.has[stowed]);
        }
    }

    [[nodiscard]] std::vector<Assignment> ask(const World& world) const {
        std::vector<Assignment> found;
        world.match(pattern_, bindings_, [&](const weft::Match& m) {
            Assignment& assignment = found.emplace_back();
            for (std::size_t v = 0; v < count_; ++v) assignment[v] = m[variables_[v]];
        });
        return found;
    }

    [[nodiscard]] std::vector<Assignment> brute_force() const {
        std::vector<Assignment> found;
        std::size_t chosen[most_variables]{};
        try_all(0, chosen, found);
        return found;
    }

private:
    void limit(std::size_t v, Places set) {
        for (std::size_t place = 0; place < places; ++place) allowed_[v][v][place] &= set;
    }

    // The sorts below 6 constrain their variables.
    void add_clause(weft::Random& random, int sort, std::size_t a) {
        const std::size_t b =
            random.chance(0.1) || count_ == 1 ? a : (a + 1 + random.below(count_ - 1)) % count_;
        const std::size_t part = random.below(parts.size());
        const std::size_t kind = random.below(kinds.size());
        if (sort < 2 || sort == 6) {
            if (named_[a][part]) return;
            named_[a][part] = true;
            const Places on = model_.has[part] & ~model_.off[part];
            limit(a, sort < 2 ? on : ~on);
            sort < 2 ? pattern_.with(variables_[a], parts[part])
                     : pattern_.without(variables_[a], parts[part]);
            constrained_[a] = constrained_[a] || sort < 2;
            return;
        }
        if (sort == 9 && a == b) return;
        if (sort < 5) pattern_.link(variables_[a], variables_[b], kinds[kind]);
        if (sort == 5) pattern_.reaches(variables_[a], variables_[b], kinds[kind]);
        if (sort == 7) pattern_.unlinked(variables_[a], variables_[b], kinds[kind]);
        if (sort == 8) pattern_.unlinked(variables_[a], kinds[kind]);
        if (sort == 9) pattern_.different(variables_[a], variables_[b]);
        if (sort < 6) constrained_[a] = constrained_[b] = true;
        for (std::size_t place = 0; place < places; ++place) {
            const Places targets = model_.targets[kind][place];
            Places& allowed = allowed_[a][b][place];
            if (sort < 5) allowed &= targets;
            if (sort == 5) allowed &= model_.reached(kind, place);
            if (sort == 7) allowed &= ~targets;
            if (sort == 8 && targets != 0) allowed = 0;
            if (sort == 9) allowed &= ~(1U << place);
        }
    }

    void try_all(std::size_t v, std::size_t* chosen, std::vector<Assignment>& found) const {
        if (v == count_) {
            Assignment& assignment = found.emplace_back();
            for (std::size_t u = 0; u < count_; ++u) assignment[u] = model_.entities[chosen[u]];
            return;
        }
        for (chosen[v] = 0; chosen[v] < places; ++chosen[v]) {
            bool fits = true;
            for (std::size_t u = 0; fits && u <= v; ++u) {
                fits = holds(allowed_[u][v][chosen[u]], chosen[v]) &&
                       holds(allowed_[v][u][chosen[v]], chosen[u]);
            }
            if (fits) try_all(v + 1, chosen, found);
        }
    }

    const Model& model_;
    std::size_t count_;
    Pattern pattern_;
    Pattern::Variable variables_[most_variables];
    std::vector<Pattern::Binding> bindings_;
    bool constrained_[most_variables]{};
    bool named_[most_variables][parts.size()]{};
    /// By two variables and the place of the first, the places that the second may take.
    Places allowed_[most_variables][most_variables][places];
};

/// A world and its model, which change together.
class Game {
public:
    explicit Game(std::uint64_t seed) : random(seed) {
        for (Entity& entity : model.entities) entity = world.spawn();
    }

    void change() {
        const std::size_t place = random.below(places);
        const int choice = random.below(100);
        if (choice < 52) {
            link(random.below(kinds.size()), place, random.below(places));
        } else if (choice < 55) {
            unlink(random.below(kinds.size()), place);
        } else if (choice < 88) {
            toggle(random.below(disabled), place);
        } else if (choice < 94) {
            flip_switch(3 + random.below(2U), place);
        } else if (choice < 96) {
            toggle(disabled, place);
        } else if (choice < 98) {
            stow_or_unstow(place);
        } else {
            replace(place);
        }
    }

    /// Goes through another future and back.
    void rewind() {
        weft::Snapshot snapshot;
        world.snapshot(snapshot);
        const Model before = model;
        const auto parcels_before = parcels_;
        for (int i = 0; i < 30; ++i) change();
        world.restore(snapshot);
        model = before;
        parcels_ = parcels_before;
        copy_transients(world);
    }

    /// Gives the world the model's transient components, in a random order.
    void copy_transients(World& to) {
        const std::size_t start = random.below(places);
        for (const Entity entity : model.entities) to.remove(entity, parts[transient]);
        for (std::size_t i = 0; i < places; ++i) {
            const std::size_t place = (start + i) % places;
            if (holds(model.has[transient], place)) to.set_copy(model.entities[place], parts[transient]);
        }
    }

    const weft::Schema schema = make_schema();
    weft::Random random;
    World world;
    Model model;

private:
    void link(std::size_t kind, std::size_t source, std::size_t target) {
        const weft::LinkTraits traits = kinds[kind].link_traits();
        if (traits.acyclic && (source == target || holds(model.reached(kind, target), source))) return;
        world.link(model.entities[source], model.entities[target], kinds[kind]);
        if (!traits.many) model.targets[kind][source] = 0;
        model.targets[kind][source] |= 1U << target;
        if (traits.symmetric) model.targets[kind][target] |= 1U << source;
    }

    void unlink(std::size_t kind, std::size_t source) {
        world.unlink(model.entities[source], kinds[kind]);
        model.targets[kind][source] = 0;
        if (!kinds[kind].link_traits().symmetric) return;
        for (Places& targets : model.targets[kind]) targets &= ~(1U << source);
    }

    void forget(std::size_t part, std::size_t place) {
        model.has[part] &= ~(1U << place);
        model.off[part] &= ~(1U << place);
    }

    void toggle(std::size_t part, std::size_t place) {
        if (holds(model.has[stowed], place)) return;
        if (world.remove(model.entities[place], parts[part])) return forget(part, place);
        world.set_copy(model.entities[place], parts[part]);
        model.has[part] |= 1U << place;
    }

    void flip_switch(std::size_t part, std::size_t place) {
        if (!holds(model.has[part], place)) return;
        if (holds(model.off[part], place)) {
            world.switch_on(model.entities[place], parts[part]);
        } else {
            world.switch_off(model.entities[place], parts[part]);
        }
        model.off[part] ^= 1U << place;
    }

    void stow_or_unstow(std::size_t place) {
        Away& away = parcels_[place];
        if (holds(model.has[stowed], place)) {
            weft::unstow(world, weft::read_parcel(schema, away.bytes).value()).value();
            for (std::size_t part = 0; part < transient; ++part) {
                model.has[part] |= away.has[part];
                model.off[part] |= away.off[part];
            }
        } else {
            away.bytes = weft::stow(world, schema, std::span{&model.entities[place], 1});
            for (std::size_t part = 0; part < disabled; ++part) {
                away.has[part] = model.has[part] & 1U << place;
                away.off[part] = model.off[part] & 1U << place;
                forget(part, place);
            }
        }
        model.has[stowed] ^= 1U << place;
    }

    void replace(std::size_t place) {
        world.despawn(model.entities[place]);
        model.entities[place] = world.spawn();
        for (std::size_t part = 0; part < parts.size(); ++part) forget(part, place);
        for (auto& kind : model.targets) {
            kind[place] = 0;
            for (Places& targets : kind) targets &= ~(1U << place);
        }
    }

    /// What a stowed entity gets back.
    struct Away {
        std::vector<std::byte> bytes;
        Places has[disabled]{};
        Places off[disabled]{};
    };
    std::array<Away, places> parcels_;
};

TEST(PatternModel, RandomPatternsAgreeWithBruteForceAndKeepTheirOrder) {
    const char* wanted = std::getenv("WEFT_PATTERN_SEEDS");
    const std::uint64_t seeds = wanted != nullptr ? std::strtoull(wanted, nullptr, 10) : 20;
    std::size_t answered = 0;
    for (std::uint64_t seed = 0; seed < seeds; ++seed) {
        Game game{seed};
        for (int round = 0; round < 6; ++round) {
            SCOPED_TRACE(testing::Message() << "seed " << seed << ", round " << round);
            for (int i = 0; i < 50; ++i) game.change();

            // These two first meet the types in another order than the game's world did.
            World restored;
            World loaded;
            for (std::size_t part = transient; part-- != 0;) restored.set_copy(restored.spawn(), parts[part]);
            weft::Snapshot snapshot;
            game.world.snapshot(snapshot);
            restored.restore(snapshot);
            if (round % 2 == 0) {
                weft::from_binary(loaded, game.schema, weft::to_binary(game.world, game.schema)).value();
            } else {
                weft::from_json(loaded, game.schema, weft::to_json(game.world, game.schema)).value();
            }
            game.copy_transients(restored);
            game.copy_transients(loaded);

            for (int i = 0; i < 30; ++i) {
                const Question question{game.random, game.model};
                std::vector<Assignment> found = question.ask(game.world);
                ASSERT_EQ(question.ask(restored), found);
                ASSERT_EQ(question.ask(loaded), found);
                if (i == 29) {
                    game.rewind();
                    ASSERT_EQ(question.ask(game.world), found);
                }
                std::vector<Assignment> expected = question.brute_force();
                std::ranges::sort(found);
                std::ranges::sort(expected);
                ASSERT_EQ(found, expected);
                if (!found.empty()) ++answered;
            }
        }
    }
    EXPECT_GT(answered, seeds * 6 * 30 / 4) << "Too few patterns matched anything to prove much.";
}

}  // namespace
