// Random copies and moves between two worlds, checked against plain maps that know nothing of Weft's storage.

#include <algorithm>
#include <array>
#include <cstddef>
#include <map>
#include <random>
#include <set>
#include <tuple>
#include <vector>

#include <gtest/gtest.h>

#include <weft/save.hpp>

#include <support/validator.hpp>

namespace transfer_model {

using weft::ChildOf;
using weft::Entity;
using weft::type_id;
using weft::World;

/// Remapped in place. A rule refuses a negative number.
struct Friends {
    int number = 0;
    std::vector<Entity> all;
};
/// Remapped on a duplicate.
struct Debts {
    std::map<Entity, int> owed;
};
struct Follows {};

WEFT_FIELDS(Friends, number, all);
WEFT_FIELDS(Debts, owed);

}  // namespace transfer_model

template <>
inline constexpr weft::Traits weft::traits<transfer_model::Debts>{.sparse = true, .tracked = true};

namespace transfer_model {
namespace {

struct Record {
    Friends friends;
    Debts debts;
    /// The targets of `ChildOf` and `Follows`.
    std::array<Entity, 2> targets{};
};
using Model = std::map<Entity, Record>;
using Cut = std::tuple<Entity, std::string_view, Entity>;

const std::array kinds{type_id<ChildOf>(), type_id<Follows>()};

struct Side {
    World world;
    Model model;

    void check() const {
        support::require_intact(world);
        ASSERT_EQ(world.size(), model.size());
        for (const auto& [entity, record] : model) {
            ASSERT_EQ(world.get<Friends>(entity).number, record.friends.number);
            ASSERT_EQ(world.get<Friends>(entity).all, record.friends.all);
            const Debts* debts = world.try_get<Debts>(entity);
            ASSERT_EQ(debts != nullptr ? debts->owed : Debts{}.owed, record.debts.owed);
            ASSERT_EQ((std::array{world.target(entity, kinds[0]), world.target(entity, kinds[1])}),
                      record.targets);
        }
    }
};

class Trial {
public:
    explicit Trial(unsigned seed) : random_(seed) {
        schema_.component<Friends>("friends");
        schema_.component<Debts>("debts");
        schema_.link<Follows>("follows");
        sides_[1]
            .world.validate<Friends>([](const Friends& friends) { return friends.number >= 0; })
            .detach();
    }

    void step() {
        const std::size_t first = below(2);
        Side& from = sides_[first];
        if (below(3) != 0 || from.model.empty()) return spawn(from, first == 0 && below(12) == 0 ? -1 : 1);
        const bool moves = below(4) != 0;
        transfer(from, sides_[moves || below(2) == 0 ? 1 - first : first], moves);
        for (const Side& side : sides_) side.check();
    }

    std::size_t refusals = 0;
    std::size_t drops = 0;

private:
    std::size_t below(std::size_t end) { return random_() % end; }

    Entity any(const Model& model) {
        if (model.empty()) return {};
        return std::next(model.begin(), static_cast<std::ptrdiff_t>(below(model.size())))->first;
    }

    void spawn(Side& side, int sign) {
        Record record{{sign * static_cast<int>(below(100) + 1), {any(side.model), any(side.model)}}, {}, {}};
        for (int left = static_cast<int>(below(4)); left > 0; --left)
            record.debts.owed[any(side.model)] = left;
        for (Entity& target : record.targets) target = below(2) == 0 ? any(side.model) : Entity{};
        const Entity entity = side.world.spawn(record.friends);
        if (!record.debts.owed.empty()) side.world.set(entity, record.debts);
        if (record.targets[0]) side.world.link<ChildOf>(entity, record.targets[0]);
        if (record.targets[1]) side.world.link<Follows>(entity, record.targets[1]);
        side.model[entity] = record;
    }

    static std::set<Entity> closure(const Model& model, std::set<Entity> group, std::size_t bringing_kinds) {
        for (std::size_t before = 0; std::exchange(before, group.size()) != group.size();) {
            for (const auto& [entity, record] : model) {
                for (std::size_t kind = 0; kind < bringing_kinds; ++kind) {
                    if (group.contains(record.targets[kind])) group.insert(entity);
                }
            }
        }
        return group;
    }

    void transfer(Side& from, Side& to, bool moves) {
        const std::array chosen{any(from.model), any(from.model)};
        const std::size_t bringing_kinds = below(3);
        const Entity proxy = below(2) == 0 ? any(to.model) : Entity{};
        const auto outside = [proxy](Entity target) { return target.bits() % 2 == 0 ? proxy : Entity{}; };
        const weft::TransferOptions options{{kinds.data(), kinds.data() + bringing_kinds}, outside};
        const std::set<Entity> group = closure(from.model, {chosen.begin(), chosen.end()}, bringing_kinds);
        const bool refused = &to == &sides_[1] && std::ranges::any_of(group, [&](Entity entity) {
            return from.model[entity].friends.number < 0;
        });

        const weft::Result<weft::Instance> made =
            moves ? weft::move_entities(from.world, to.world, chosen, options)
                  : weft::copy_entities(from.world, to.world, schema_, chosen, options);
        ASSERT_EQ(!made, refused);
        refusals += refused ? 1 : 0;
        if (refused) return;
        ASSERT_EQ(made->entities().size(), group.size());

        std::multiset<Cut> cuts;
        std::multiset<Entity> dropped;
        for (const Entity entity : group) {
            const auto remap = [&](weft::TypeId type, Entity old) {
                if (!old || group.contains(old)) return made->copy_of(old);
                if (!outside(old)) cuts.emplace(entity, type.name(), old);
                return outside(old);
            };
            Record record = from.model[entity];
            for (Entity& handle : record.friends.all) handle = remap(type_id<Friends>(), handle);
            for (const auto& [key, amount] : std::exchange(record.debts.owed, {})) {
                if (!record.debts.owed.emplace(remap(type_id<Debts>(), key), amount).second)
                    dropped.insert(entity);
            }
            for (std::size_t kind = 0; kind < kinds.size(); ++kind)
                record.targets[kind] = remap(kinds[kind], record.targets[kind]);
            to.model[made->copy_of(entity)] = record;
        }
        if (moves) leave(from.model, group, cuts);
        compare_reports(*made, cuts, dropped);
    }

    static void leave(Model& model, const std::set<Entity>& group, std::multiset<Cut>& cuts) {
        for (const Entity entity : group) model.erase(entity);
        for (auto& [entity, record] : model) {
            for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
                if (group.contains(record.targets[kind]))
                    cuts.emplace(entity, kinds[kind].name(), std::exchange(record.targets[kind], {}));
            }
        }
    }

    void compare_reports(const weft::Instance& made, const std::multiset<Cut>& cuts,
                         const std::multiset<Entity>& dropped) {
        std::multiset<Cut> listed_cuts;
        for (const weft::CutReference& cut : made.cut_references())
            listed_cuts.emplace(cut.holder, cut.type.name(), cut.target);
        std::multiset<Entity> listed_drops;
        for (const weft::DroppedEntry& entry : made.dropped_entries()) listed_drops.insert(entry.holder);
        EXPECT_EQ(listed_cuts, cuts);
        EXPECT_EQ(listed_drops, dropped);
        drops += dropped.size();
    }

    std::mt19937 random_;
    weft::Schema schema_;
    std::array<Side, 2> sides_;
};

TEST(TransferModel, RandomCopiesAndMovesMatchPlainMaps) {
    std::size_t refusals = 0;
    std::size_t drops = 0;
    for (unsigned seed = 1; seed <= 20 && !HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        Trial trial{seed};
        for (int step = 0; step < 90 && !HasFailure(); ++step) trial.step();
        refusals += trial.refusals;
        drops += trial.drops;
    }
    EXPECT_GT(refusals, 0U);
    EXPECT_GT(drops, 0U);
}

}  // namespace
}  // namespace transfer_model
