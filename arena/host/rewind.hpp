// Keeps the last seconds of the run, to go back to.
#pragma once

#include <algorithm>
#include <cstdint>

#include "game.hpp"

namespace arena {

class Rewind {
public:
    static constexpr std::uint64_t reach = 8 * 60;  ///< In steps.
    static constexpr std::size_t budget = std::size_t{256} << 20U;

    explicit Rewind(Game& game) : game_(game) {}

    /// Call it before each step. A larger world is kept less often, so that `reach` still fits the budget.
    void remember() {
        const std::uint64_t now = game_.tick();
        if (const auto last = history_.newest(); last && *last <= now) {
            // With room to spare, old snapshots are reused and none is freed and allocated again.
            const std::uint64_t interval = 2 + history_.try_get(*last)->bytes() * reach / (budget * 3 / 4);
            if (now < *last + interval) return;
        }
        history_.record(game_.world, now);
        if (now > reach) history_.forget_before(now - reach);
    }

    /// Goes to the latest moment kept that is not after the tick, or else to the earliest.
    void go_back_to(std::uint64_t tick) {
        const auto moment = history_.latest_at(std::max(tick, history_.oldest().value_or(0)));
        if (moment && *moment != game_.tick()) history_.restore(game_.world, *moment);
    }

    /// For when the world has been replaced.
    void forget() { history_.clear(); }

    /// How many steps one can go back.
    [[nodiscard]] std::uint64_t reserve() const {
        return game_.tick() - history_.oldest().value_or(game_.tick());
    }
    [[nodiscard]] std::size_t bytes() const { return history_.bytes(); }

private:
    Game& game_;
    weft::History history_{budget};
};

}  // namespace arena
