// An incremental world and a plain one get the same random writes, of every kind, and must stay equal through
// snapshots, restores and loads. The worlds fill several blocks, and most writes touch one. To try more
// seeds, set WEFT_INCREMENTAL_SEEDS.

#include <array>
#include <cstdlib>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <support/validator.hpp>
#include <weft/save.hpp>

namespace incremental {

struct Place {
    int x = 0;
};
struct Gauge {
    int level = 0;
};
struct Mood {
    int value = 0;
};
struct Lamp {
    int watts = 0;
};
struct Torch {};
struct Story {
    std::string text;
};
struct Cell {
    int number = 0;
};
struct Owes {
    int gold = 0;
};
struct Flag {};
struct Secret {
    int value = 0;
};
struct Glow {};
struct Bump {
    weft::Entity entity;
};
WEFT_FIELDS(Place, x);
WEFT_FIELDS(Gauge, level);
WEFT_FIELDS(Mood, value);
WEFT_FIELDS(Lamp, watts);
WEFT_FIELDS(Story, text);
WEFT_FIELDS(Cell, number);
WEFT_FIELDS(Owes, gold);

}  // namespace incremental

template <>
inline constexpr weft::Traits weft::traits<incremental::Gauge>{.tracked = true};
template <>
inline constexpr weft::Traits weft::traits<incremental::Mood>{.sparse = true};
template <>
inline constexpr weft::Traits weft::traits<incremental::Lamp>{.switchable = true};
template <>
inline constexpr weft::Traits weft::traits<incremental::Torch>{.sparse = true, .switchable = true};
template <>
inline constexpr weft::Traits weft::traits<incremental::Cell>{.immutable = true, .indexed = true};
template <>
inline constexpr weft::Traits weft::traits<incremental::Glow>{.transient = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<incremental::Owes>{.many = true, .data = true};

namespace incremental {
namespace {

using weft::ChildOf;
using weft::Commands;
using weft::Entity;
using weft::Query;
using weft::Random;
using weft::With;
using weft::World;

const weft::Schema& schema() {
    static const weft::Schema made = [] {
        weft::Schema it;
        it.component<Place>("place");
        it.component<Gauge>("gauge");
        it.component<Mood>("mood");
        it.component<Lamp>("lamp");
        it.component<Torch>("torch");
        it.component<Story>("story");
        it.component<Cell>("cell");
        it.component<Flag>("flag");
        it.link<Owes>("owes");
        it.skip<Secret>();
        return it;
    }();
    return made;
}

/// One of the two worlds, with all that is kept of it.
struct Side {
    explicit Side(bool is_incremental) {
        world.set_incremental(is_incremental);
        world
            .on_add<Cell>([](Entity entity, const Cell&, Query<Place> places) {
                if (Place* place = places.try_get<Place>(entity)) ++place->x;
            })
            .detach();
        world.on_set<Story>([](Entity, const Story& old, Story& now) { now.text += old.text.substr(0, 3); })
            .detach();
        world
            .connect<Bump>([](const Bump& bump, World& own) {
                if (Mood* mood = own.try_get<Mood>(bump.entity)) ++mood->value;
            })
            .detach();
        world
            .connect<weft::Restored>([this](const weft::Restored& restored) {
                heard.assign(restored.appeared.begin(), restored.appeared.end());
                heard.emplace_back();
                heard.insert(heard.end(), restored.vanished.begin(), restored.vanished.end());
            })
            .detach();
        schedule
            .add(weft::stage::fixed_update,
                 [](const Gauge& gauge, Lamp& lamp, weft::Changed<Gauge>) { lamp.watts += gauge.level; })
            .name("light");
        schedule.add(weft::stage::fixed_update, [](Place& place, With<Flag>) { ++place.x; })
            .name("drift")
            .parallel();
        schedule
            .add(weft::stage::fixed_update,
                 [](Entity entity, With<Flag>, weft::LinkData<Owes> debts) {
                     debts.each_target(entity, [](Entity, Owes& owes) { ++owes.gold; });
                 })
            .name("lend");
        grow(2'300);
        for (std::size_t i = 0; i < 1'100; ++i) world.set(known[2 * i], Mood{}, Torch{});
    }

    void grow(std::size_t count) {
        const std::vector<Entity> more = world.spawn_many(
            count, [](std::size_t i) { return std::tuple{Place{static_cast<int>(i)}, Gauge{}, Lamp{}}; });
        known.insert(known.end(), more.begin(), more.end());
    }

    /// A living entity that is not stowed.
    Entity pick(Random& random) {
        for (int tries = 0; tries < 20; ++tries) {
            const Entity entity = known[random.below(known.size())];
            if (world.has<Place>(entity)) return entity;
        }
        return known.emplace_back(world.spawn(Place{}));
    }

    std::vector<Entity> heard;
    World world;
    weft::Schedule schedule;
    std::vector<Entity> known;
    std::array<weft::Snapshot, 3> snapshots;
    weft::History history;
    std::vector<std::vector<std::byte>> parcels;
    std::vector<std::byte> save;
};

template <class T>
void flip(World& world, Entity entity, T value) {
    if (!world.remove<T>(entity)) world.set(entity, value);
}

template <class T>
void flip_switch(World& world, Entity entity) {
    if (world.has<T>(entity))
        world.is_on<T>(entity) ? world.switch_off<T>(entity) : world.switch_on<T>(entity);
}

/// It gets a living entity with a `Place`, another, and a number.
using Write = void (*)(Side& side, Entity e, Entity other, int n);

constexpr auto writes = std::to_array<Write>({
    [](Side& s, Entity e, Entity, int n) { s.world.get<Place>(e).x = n; },
    [](Side& s, Entity e, Entity, int n) {
        if (auto* it = s.world.try_get<Gauge>(e)) it->level = n;
    },
    [](Side& s, Entity e, Entity, int n) {
        if (auto* it = s.world.try_get<Mood>(e)) it->value = n;
    },
    [](Side& s, Entity e, Entity, int n) { s.world.set(e, Place{n}); },
    [](Side& s, Entity e, Entity, int n) { s.world.set(e, Mood{n}); },
    [](Side& s, Entity e, Entity, int n) { s.world.set(e, Gauge{n}, Lamp{n}); },
    [](Side& s, Entity e, Entity, int n) { s.world.set(e, Story{std::string(30, 'a') + std::to_string(n)}); },
    [](Side& s, Entity e, Entity, int n) { s.world.set(e, Cell{n % 8}); },
    [](Side& s, Entity e, Entity, int) { flip(s.world, e, Flag{}); },
    [](Side& s, Entity e, Entity, int n) { flip(s.world, e, Mood{n}); },
    [](Side& s, Entity e, Entity, int n) { flip(s.world, e, Gauge{n}); },
    [](Side& s, Entity e, Entity, int n) { flip(s.world, e, Secret{n}); },
    [](Side& s, Entity e, Entity, int) { flip(s.world, e, Glow{}); },
    [](Side& s, Entity e, Entity, int) { flip_switch<Lamp>(s.world, e); },
    [](Side& s, Entity e, Entity, int) { flip_switch<Torch>(s.world, e); },
    [](Side& s, Entity e, Entity, int) { s.world.despawn(e); },
    [](Side& s, Entity, Entity, int n) { s.known.push_back(s.world.spawn(Place{n})); },
    [](Side& s, Entity e, Entity, int) { s.known.push_back(s.world.clone(e)); },
    [](Side& s, Entity, Entity, int n) { s.grow(static_cast<std::size_t>(n % 5 == 0 ? 700 : 3)); },
    // Loops.
    [](Side& s, Entity, Entity, int n) { s.world.each([n](Place& it, With<Flag>) { it.x += n; }); },
    [](Side& s, Entity, Entity, int n) { s.world.each([n](Lamp& it) { it.watts += n; }); },
    [](Side& s, Entity, Entity, int n) {
        s.world.each([n](Mood& it, Place& place) { it.value += place.x = n; });
    },
    [](Side& s, Entity, Entity, int) {
        s.world.each([](const Cell&, Story* it) {
            if (it != nullptr) it->text += "!";
        });
    },
    [](Side& s, Entity e, Entity, int n) {
        s.world.each([=](Entity own, weft::Mut<Place> it) {
            if (own == e) it.write().x = n;
        });
    },
    [](Side& s, Entity, Entity, int n) {
        for (auto [it] : s.world.query<Place, With<Story>>()) it.x = n;
    },
    [](Side& s, Entity, Entity, int n) {
        s.world.query<Place>().chunks([n](std::span<Place> all) { all.back().x = n; });
    },
    [](Side& s, Entity, Entity, int) {
        s.world.query<Place, With<Cell>>().each_pair([](Place& a, Place& b) { b.x ^= a.x; });
    },
    [](Side& s, Entity e, Entity, int n) { s.world.query<Place>().try_get<Place>(e)->x = n; },
    [](Side& s, Entity e, Entity other, int n) {
        s.world.query<Place>().try_get_many<Place>(std::array{e, other},
                                                   [n](std::size_t, Place* it) { it->x = n; });
    },
    [](Side& s, Entity, Entity, int) {
        s.world.links<ChildOf>().top_down(s.world.query<const Place>(), s.world.query<Place>(),
                                          [](const Place& parent, Place& child) { child.x ^= parent.x; });
    },
    [](Side& s, Entity, Entity, int) { s.schedule.step(s.world); },
    // A hash in the middle of a loop must not make the world forget what the loop has yet to write.
    [](Side& s, Entity e, Entity, int n) {
        s.world.each([&](Entity own, Place& it) {
            if (own != e) return;
            static_cast<void>(weft::hash(s.world, schema()));
            it.x = n;
        });
    },
    // Whole tables.
    [](Side& s, Entity, Entity, int n) { s.world.set_all(s.world.query<With<Flag, Place>>(), Place{n}); },
    [](Side& s, Entity, Entity, int) { s.world.remove_all<Flag>(s.world.query<With<Flag>>()); },
    [](Side& s, Entity, Entity, int) { s.world.set_all(s.world.query<With<Lamp, Gauge>>(), Flag{}); },
    [](Side& s, Entity, Entity, int) { s.world.despawn_all(s.world.query<With<Secret>>()); },
    [](Side& s, Entity, Entity, int) { s.world.shrink_to_fit(); },
    // Commands, signals, values and the untyped side.
    [](Side& s, Entity e, Entity other, int n) {
        Commands commands;
        commands.upsert(e, Place{}, [n](Place& it) { it.x += n; });
        commands.set(commands.spawn(Place{n}), Mood{n});
        commands.emit(Bump{other});
        commands.apply(s.world);
    },
    [](Side& s, Entity e, Entity, int n) {
        s.world.edit(e, weft::type_id<Place>(), [n](weft::Value it) { it["x"].set(n); });
    },
    [](Side& s, Entity e, Entity, int n) {
        static_cast<Place*>(s.world.query({weft::type_id<Place>()}).try_get(e, 0))->x = n;
    },
    [](Side& s, Entity, Entity, int n) {
        for (weft::UntypedLoop loop = s.world.query({weft::type_id<Mood>()}).chunks();
             const weft::UntypedChunk* chunk = loop.next();)
            chunk->values<Mood>(0)[0].value = n;
    },
    // Links.
    [](Side& s, Entity e, Entity other, int) {
        if (e > other && s.world.sources<ChildOf>(e).empty()) s.world.link<ChildOf>(e, other);
    },
    [](Side& s, Entity e, Entity other, int n) {
        s.world.link(s.world.alive(s.known[0]) ? s.known[0] : e, other, Owes{n});
    },
    [](Side& s, Entity, Entity, int n) {
        const Entity first = s.world.targets<Owes>(s.known[0]).front();
        if (!first) return;
        if (n % 4 == 0) s.world.link_data<Owes>(s.known[0], first)->gold = n;
        if (n % 4 == 1)
            static_cast<Owes*>(s.world.link_data(s.known[0], first, weft::type_id<Owes>()))->gold = n;
        if (n % 4 == 2) s.world.link(s.known[0], first, Owes{n});
        if (n % 4 == 3) s.world.unlink<Owes>(s.known[0], first);
    },
    // Streaming. A parcel from a future that was discarded is refused by both.
    [](Side& s, Entity e, Entity, int) { s.parcels.push_back(weft::stow(s.world, schema(), std::array{e})); },
    [](Side& s, Entity, Entity, int) {
        if (s.parcels.empty()) return;
        static_cast<void>(weft::unstow(s.world, weft::read_parcel(schema(), s.parcels.back()).value()));
        s.parcels.pop_back();
    },
    [](Side& s, Entity e, Entity, int) {
        World other;
        other.spawn(Place{7}, Mood{7});
        weft::move_entities(s.world, other, std::array{e}, {.without_handles = {weft::type_id<Secret>()}})
            .value();
    },
});

class Pair {
public:
    explicit Pair(std::uint64_t seed) : random_(seed) { stranger_.set_incremental(seed % 2 == 0); }

    void write(std::size_t which) {
        const std::uint64_t seed = random_.next();
        for (Side& side : sides_) {
            Random random{seed};
            const Entity entity = side.pick(random);
            const Entity other = side.pick(random);
            writes[which](side, entity, other, random.between(1, 1'000'000));
        }
    }

    void keep_or_go_back() {
        const std::size_t slot = random_.below(3U);
        const unsigned choice = random_.below(12U);
        const std::uint64_t tick = tick_ - random_.below(std::min<std::uint64_t>(tick_, 3) + 1);
        tick_ = choice == 4 ? tick : tick_ + 1;
        for (Side& side : sides_) {
            weft::Snapshot& snapshot = side.snapshots[slot];
            if (choice < 3 || snapshot.empty()) side.world.snapshot(snapshot);
            if (choice == 3 || choice == 11) side.history.record(side.world, tick_);
            if (choice == 4) side.history.restore(side.world, side.history.latest_at(tick).value_or(0));
            if (choice == 5 || choice == 6) side.world.restore(snapshot);
            if (choice == 7 && slot == 0) side.save = weft::to_binary(side.world, schema());
            if (choice == 7 && slot == 1 && !side.save.empty())
                weft::from_binary(side.world, schema(), side.save).value();
        }
        if (choice == 8) {
            // Each takes the other's snapshot.
            sides_[0].world.restore(sides_[1].snapshots[slot]);
            sides_[1].world.restore(sides_[0].snapshots[slot]);
        } else if (choice == 9) {
            // A third world goes on from a snapshot, and fills it again.
            for (Side& side : sides_) {
                stranger_.restore(side.snapshots[slot]);
                stranger_.spawn(Story{"from elsewhere"}, Place{});
                stranger_.snapshot(side.snapshots[slot]);
                side.world.restore(side.snapshots[slot]);
            }
        }
        ASSERT_EQ(weft::hash(sides_[0].snapshots[slot], schema()),
                  weft::hash(sides_[1].snapshots[slot], schema()));
        if (choice == 10) {
            ASSERT_EQ(weft::to_binary(sides_[0].snapshots[slot], schema()),
                      weft::to_binary(sides_[1].snapshots[slot], schema()));
        }
        ASSERT_EQ(sides_[0].heard, sides_[1].heard);
    }

    /// The hash comes from the blocks, and so shows a write that was not marked.
    void expect_equal_hashes() const {
        ASSERT_EQ(weft::hash_by_type(sides_[0].world, schema()),
                  weft::hash_by_type(sides_[1].world, schema()));
    }

    /// A save reads the world itself, and so shows a block that a restore passed over.
    void expect_equal_states() const {
        const World& world = sides_[0].world;
        support::require_intact(world);
        ASSERT_TRUE(weft::to_binary(world, schema()) == weft::to_binary(sides_[1].world, schema()))
            << to_string(weft::diff(world, sides_[1].world, schema(), 1).at(0));
        ASSERT_EQ(world.find_all(Cell{3}), sides_[1].world.find_all(Cell{3}));
        ASSERT_EQ(world.query<With<Glow>>().count(), sides_[1].world.query<With<Glow>>().count());
    }

    Random& random() { return random_; }

private:
    Random random_;
    std::uint64_t tick_ = 0;
    std::array<Side, 2> sides_{Side{true}, Side{false}};
    World stranger_;
};

TEST(IncrementalModel, EachWayOfWritingShowsInTheNextHash) {
    Pair pair{0};
    for (int round = 0; round < 2; ++round) {
        for (std::size_t which = 0; which < writes.size(); ++which) {
            pair.write(which);
            ASSERT_NO_FATAL_FAILURE(pair.expect_equal_hashes()) << "after write " << which;
        }
    }
}

TEST(IncrementalModel, EqualsAPlainWorldThroughRandomWritesAndRestores) {
    const char* wanted = std::getenv("WEFT_INCREMENTAL_SEEDS");
    for (std::uint64_t seed = 1; seed <= (wanted != nullptr ? std::stoull(wanted) : 8); ++seed) {
        Pair pair{seed};
        for (int turn = 0; turn < 50; ++turn) {
            SCOPED_TRACE("seed " + std::to_string(seed) + ", turn " + std::to_string(turn));
            for (unsigned left = pair.random().below(8U); left != 0; --left)
                pair.write(pair.random().below(writes.size()));
            ASSERT_NO_FATAL_FAILURE(pair.keep_or_go_back());
            if (turn % 2 == 0) {
                ASSERT_NO_FATAL_FAILURE(pair.expect_equal_hashes());
                ASSERT_NO_FATAL_FAILURE(pair.expect_equal_states());
            }
        }
    }
}

}  // namespace
}  // namespace incremental
