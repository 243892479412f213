#include "harness/weft.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <map>

#include "patterns/scenario.hpp"

namespace bench::patterns {
namespace {

struct Ship {};
struct DockedTo {};
struct RuledBy {};
struct MemberOf {};
struct Ally {};

}  // namespace
}  // namespace bench::patterns

template <>
inline constexpr weft::LinkTraits weft::link_traits<bench::patterns::Ally>{.many = true, .symmetric = true};

namespace bench::patterns {
namespace {

using Order = std::array<int, 5>;
constexpr Order as_written{0, 1, 2, 3, 4};

template <bool Many>
class WeftJoin : public Trial {
public:
    explicit WeftJoin(std::size_t count) {
        const Galaxy galaxy{count, Many};
        std::vector<weft::Entity> factions;
        std::vector<weft::Entity> planets;
        for (std::size_t i = 0; i < sides; ++i) {
            factions.push_back(world_.spawn());
            for (std::size_t other = 0; other < i; ++other) {
                if (are_allies(i, other)) world_.link<Ally>(factions[i], factions[other]);
            }
        }
        for (std::size_t i = 0; i < galaxy.planets; ++i) {
            planets.push_back(world_.spawn());
            world_.link<RuledBy>(planets[i], factions[Galaxy::ruler_of(i)]);
        }
        first_planet_ = planets[0].bits();
        for (std::size_t i = 0; i < galaxy.ships; ++i) {
            const weft::Entity ship = world_.spawn(Ship{});
            if (i == 0) first_ship_ = ship.bits();
            world_.link<DockedTo>(ship, planets[galaxy.planet_of(i)]);
            world_.link<MemberOf>(ship, factions[Galaxy::side_of(i)]);
        }
        write_clauses(as_written);
    }

    void run() override { sum_ += sum_matches(); }
    std::uint64_t checksum() override { return sum_; }

protected:
    void write_clauses(const Order& order) {
        docked_ = {};
        const auto [ship, planet, ruler, side] = docked_.variables<4>();
        for (const int clause : order) {
            if (clause == 0) docked_.with<Ship>(ship);
            if (clause == 1) docked_.link<DockedTo>(ship, planet);
            if (clause == 2) docked_.link<RuledBy>(planet, ruler);
            if (clause == 3) docked_.link<MemberOf>(ship, side);
            if (clause == 4) docked_.link<Ally>(side, ruler);
        }
        ship_ = ship;
        planet_ = planet;
    }

    std::uint64_t sum_matches() {
        std::uint64_t sum = 0;
        world_.match(docked_, [&](const weft::Match& m) {
            sum += score(m[ship_].bits() - first_ship_, m[planet_].bits() - first_planet_);
        });
        return sum;
    }

private:
    weft::World world_;
    weft::Pattern docked_;
    weft::Pattern::Variable ship_;
    weft::Pattern::Variable planet_;
    std::uint64_t first_ship_ = 0;
    std::uint64_t first_planet_ = 0;
    std::uint64_t sum_ = 0;
};

// The first trial of each size times every order once. The harness then measures the two extremes afresh.
class RankedOrders : public WeftJoin<true> {
protected:
    RankedOrders(std::size_t count, bool slowest) : WeftJoin(count) {
        static std::map<std::size_t, std::multimap<std::chrono::steady_clock::duration, Order>> by_size;
        auto& ranking = by_size[count];
        for (bool more = ranking.empty(); more; more = std::ranges::next_permutation(order_).found) {
            write_clauses(order_);
            const auto start = std::chrono::steady_clock::now();
            sum_matches();
            ranking.emplace(std::chrono::steady_clock::now() - start, order_);
        }
        write_clauses(slowest ? ranking.rbegin()->second : ranking.begin()->second);
    }

private:
    Order order_ = as_written;
};

template <bool Slowest>
struct ExtremeOrder : RankedOrders {
    explicit ExtremeOrder(std::size_t count) : RankedOrders(count, Slowest) {}
};

const Enter<WeftJoin<false>> few{few_planets, "Weft"};
const Enter<WeftJoin<true>> many{many_planets, "Weft"};
const Enter<WeftJoin<true>> written{clause_orders, "Weft"};
const Enter<ExtremeOrder<true>> slowest_order{clause_orders, "Weft", "slowest order"};
const Enter<ExtremeOrder<false>> fastest_order{clause_orders, "Weft", "fastest order"};

}  // namespace
}  // namespace bench::patterns
