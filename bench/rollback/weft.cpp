#include <array>

#include <weft/save.hpp>

#include "harness/weft.hpp"
#include "rollback/scenario.hpp"
#include "save/described.hpp"

namespace bench {

WEFT_FIELDS(Acceleration, x, y);
WEFT_FIELDS(Spin, angle, rate);

namespace rollback {
namespace {

struct Mover {};

template <bool Grouped, bool Incremental>
class Game {
public:
    explicit Game(std::size_t count) {
        schema_.component<Position>("position");
        schema_.component<Velocity>("velocity");
        schema_.component<Health>("health");
        schema_.component<Acceleration>("acceleration");
        schema_.component<Spin>("spin");
        schema_.component<Mover>("mover");
        world_.set_incremental(Incremental);
        const std::vector<weft::Entity> all = world_.spawn_many(count, [](std::size_t i) {
            return std::tuple{position(i), velocity(i), acceleration(i), spin(i), health(i)};
        });
        for (const std::uint32_t i : movers_among(count)) {
            movers_.push_back(all[i]);
            if (Grouped) world_.set(all[i], Mover{});
        }
        if constexpr (Grouped) {
            schedule_.add(weft::stage::fixed_update,
                          [](Position& p, const Velocity& v, weft::With<Mover>) { advance(p, v); });
        } else {
            schedule_.add(weft::stage::fixed_update, [this](weft::World& world) {
                for (const weft::Entity e : movers_)
                    advance(world.get<Position>(e), world.get<const Velocity>(e));
            });
        }
    }
    void step() { schedule_.step(world_); }
    void record(std::size_t slot) {
        world_.snapshot(snapshots_[slot]);
        hash_ = weft::hash(world_, schema_);
    }
    void restore(std::size_t slot) { world_.restore(snapshots_[slot]); }
    [[nodiscard]] std::uint64_t checksum() const {
        Checksum sum;
        for (const weft::Entity e : movers_) sum.add(world_.get<Position>(e));
        return sum.value();
    }

private:
    weft::World world_;
    weft::Schedule schedule_;
    weft::Schema schema_;
    std::vector<weft::Entity> movers_;
    std::array<weft::Snapshot, steps_per_frame + 1> snapshots_;
    std::uint64_t hash_ = 0;
};

template <bool Incremental>
class TenSnapshots : public Trial {
public:
    explicit TenSnapshots(std::size_t count) : game_(count) {}
    void run() override {
        for (std::size_t slot = 0; slot <= steps_per_frame; ++slot) {
            game_.step();
            game_.record(slot);
        }
    }
    std::uint64_t checksum() override { return game_.checksum(); }

private:
    Game<true, Incremental> game_;
};

const Enter<Frame<Game<true, true>>> grouped{grouped_row, "Weft"};
const Enter<Frame<Game<true, false>>> grouped_whole{grouped_row, "Weft", "not incremental"};
const Enter<Frame<Game<false, true>>> scattered{scattered_row, "Weft"};
const Enter<Frame<Game<false, false>>> scattered_whole{scattered_row, "Weft", "not incremental"};
const Enter<TenSnapshots<true>> memory{memory_row, "Weft"};
const Enter<TenSnapshots<false>> memory_whole{memory_row, "Weft", "not incremental"};

}  // namespace
}  // namespace rollback
}  // namespace bench
