// flecs evaluates terms in the order in which they are written, so each contestant has the best order that a
// search of all 120 found for its storage. `MemberOf` is the best pair to keep out of the tables when there
// are many planets. With both of a ship's pairs kept out, a million ships need over 7 GB, and fewer are
// slower.
#include "harness/flecs.hpp"

#include <string>
#include <string_view>

#include "patterns/scenario.hpp"

namespace bench::patterns {
namespace {

struct Idiom {
    bool many_planets;
    /// The relationship that does not fragment tables, if any.
    std::string_view dont_fragment;
    bool cached;
    /// The first letters of the terms.
    std::string_view order;
};

std::string spell_terms(std::string_view order) {
    std::string terms;
    for (const char letter : order) {
        for (const char* term : {"Ship($this)", "DockedTo($this, $planet)", "RuledBy($planet, $ruler)",
                                 "MemberOf($this, $side)", "Ally($side, $ruler)"}) {
            if (term[0] == letter) terms.append(terms.empty() ? "" : ", ").append(term);
        }
    }
    return terms;
}

template <const Idiom& Way>
class FlecsJoin : public Trial {
public:
    explicit FlecsJoin(std::size_t count) {
        const auto exclusive = [&](const char* name) {
            const flecs::entity kind = world_.entity(name).add(flecs::Exclusive);
            return Way.dont_fragment == name ? kind.add(flecs::DontFragment) : kind;
        };
        const flecs::entity ship_tag = world_.entity("Ship");
        const flecs::entity docked_to = exclusive("DockedTo");
        const flecs::entity ruled_by = exclusive("RuledBy");
        const flecs::entity member_of = exclusive("MemberOf");
        const flecs::entity ally = world_.entity("Ally").add(flecs::Symmetric);

        const Galaxy galaxy{count, Way.many_planets};
        std::vector<flecs::entity> factions;
        std::vector<flecs::entity> planets;
        for (std::size_t i = 0; i < sides; ++i) {
            factions.push_back(world_.entity());
            for (std::size_t other = 0; other < i; ++other) {
                if (are_allies(i, other)) factions[i].add(ally, factions[other]);
            }
        }
        planets.reserve(galaxy.planets);
        for (std::size_t i = 0; i < galaxy.planets; ++i) {
            planets.push_back(world_.entity().add(ruled_by, factions[Galaxy::ruler_of(i)]));
        }
        first_planet_ = planets[0];
        for (std::size_t i = 0; i < galaxy.ships; ++i) {
            const flecs::entity ship = world_.entity().add(ship_tag);
            if (i == 0) first_ship_ = ship;
            ship.add(docked_to, planets[galaxy.planet_of(i)]).add(member_of, factions[Galaxy::side_of(i)]);
        }

        const std::string terms = spell_terms(Way.order);
        query_ = world_.query_builder()
                     .expr(terms.c_str())
                     .cache_kind(Way.cached ? flecs::QueryCacheAuto : flecs::QueryCacheNone)
                     .build();
        planet_variable_ = query_.find_var("planet");
    }

    void run() override {
        std::uint64_t sum = 0;
        ecs_iter_t it = ecs_query_iter(world_, query_.c_ptr());
        while (ecs_query_next(&it)) {
            const std::uint64_t planet = ecs_iter_get_var(&it, planet_variable_) - first_planet_;
            for (std::int32_t row = 0; row < it.count; ++row)
                sum += score(it.entities[row] - first_ship_, planet);
        }
        sum_ += sum;
    }
    std::uint64_t checksum() override { return sum_; }

private:
    flecs::world world_;
    flecs::query<> query_;
    std::int32_t planet_variable_ = 0;
    std::uint64_t first_ship_ = 0;
    std::uint64_t first_planet_ = 0;
    std::uint64_t sum_ = 0;
};

constexpr Idiom few_in_tables{false, "", false, "RDMAS"};
constexpr Idiom few_cached{false, "", true, "SDMRA"};
constexpr Idiom few_apart{false, "DockedTo", false, "SMRAD"};
constexpr Idiom many_in_tables{true, "", false, "RDMAS"};
constexpr Idiom many_apart{true, "MemberOf", false, "SDRAM"};
constexpr Idiom many_cached{true, "MemberOf", true, "SDRAM"};

const Enter<FlecsJoin<few_in_tables>> few_in_tables_entry{few_planets, "flecs"};
const Enter<FlecsJoin<few_cached>> few_cached_entry{few_planets, "flecs", "cached"};
const Enter<FlecsJoin<few_apart>> few_apart_entry{few_planets, "flecs", "DontFragment"};
const Enter<FlecsJoin<many_in_tables>> many_in_tables_entry{many_planets, "flecs"};
const Enter<FlecsJoin<many_apart>> many_apart_entry{many_planets, "flecs", "DontFragment"};
const Enter<FlecsJoin<many_cached>> many_cached_entry{many_planets, "flecs", "DontFragment cached"};

}  // namespace
}  // namespace bench::patterns
