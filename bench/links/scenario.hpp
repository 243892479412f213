// Links with one target, from entities that have a `Position` and a `Velocity`. EnTT has no links.
#pragma once

#include "harness/components.hpp"
#include "links/spread.hpp"

namespace bench::links {

/// A run links each source, gives it the next target, and unlinks it. The checksum is over one more run that
/// leaves out the last step.
inline const Row relink[]{
    {.position = 140,
     .name = "relink_many",
     .title = "link, retarget, unlink; 10 sources each",
     .targets = {{.ratio = 3}}},
    {.position = 141,
     .name = "relink_few",
     .title = "link, retarget, unlink; 10 targets",
     .targets = {{.ratio = 3}}},
};

inline Row despawn_row(int position, const char* name, const char* title) {
    return {.position = position,
            .name = name,
            .title = title,
            .unit = "source",
            .targets = {{.ratio = 2}},
            .prepared = true,
            .checked_runs = 1};
}

/// A run despawns every target but the first. Their sources live on.
inline const Row despawn_targets[]{
    despawn_row(142, "unlink_dead_many", "despawn targets, 10 sources each"),
    despawn_row(143, "unlink_dead_few", "despawn 9 of 10 targets"),
};

/// The loop takes no notice of the links.
inline const Row plain_loop[]{
    {.position = 144,
     .name = "linked_loop",
     .title = "iterate 2 with links, 10 sources each",
     .targets = {{.ratio = 1, .against = "Weft without links"}}},
};

// The trials drive a contestant's `World`, which knows sources and targets by number. It is made from their
// counts, and has `link`, `unlink`, `target_of`, `despawn_target`, `advance_all` and `checksum`.

inline constexpr std::uint32_t no_target = ~0U;

template <class World>
class Linking : public Trial {
protected:
    Linking(Spread spread, std::size_t count)
        : targets_(targets_of_sources(spread, count)),
          target_count_(static_cast<std::uint32_t>(target_count(spread, count))) {}

    void make_world() {
        world_.reset();
        world_ = std::make_unique<World>(targets_.size(), target_count_);
    }
    void link_all(std::uint32_t shift) {
        for (std::size_t i = 0; i < targets_.size(); ++i) {
            const std::uint32_t target = targets_[i] + shift;
            world_->link(i, target == target_count_ ? 0 : target);
        }
    }
    [[nodiscard]] std::uint64_t sum_of_links() const {
        Checksum sum;
        for (std::uint64_t i = 0; i < targets_.size(); ++i) sum.add(i, world_->target_of(i));
        return sum.value();
    }

    std::vector<std::uint32_t> targets_;
    std::uint32_t target_count_;
    std::unique_ptr<World> world_;
};

template <class World>
class Relink : public Linking<World> {
public:
    Relink(Spread spread, std::size_t count) : Linking<World>(spread, count) { this->make_world(); }
    void run() override {
        link_twice();
        for (std::size_t i = 0; i < this->targets_.size(); ++i) {
            const std::uint32_t target = this->targets_[i] + 1;
            this->world_->unlink(i, target == this->target_count_ ? 0 : target);
        }
    }
    std::uint64_t checksum() override {
        const std::uint64_t unlinked = this->sum_of_links();
        link_twice();
        return unlinked + this->sum_of_links();
    }

private:
    void link_twice() {
        for (const std::uint32_t shift : {0U, 1U}) {
            this->link_all(shift);
            barrier();
        }
    }
};

template <class World>
class DespawnTargets : public Linking<World> {
public:
    DespawnTargets(Spread spread, std::size_t count) : Linking<World>(spread, count) {}
    void prepare() override {
        this->make_world();
        this->link_all(0);
    }
    void run() override {
        for (std::uint32_t target = 1; target < this->target_count_; ++target)
            this->world_->despawn_target(target);
    }
    std::uint64_t checksum() override { return this->sum_of_links(); }
};

template <class World, bool Linked = true>
class PlainLoop : public Linking<World> {
public:
    PlainLoop(Spread spread, std::size_t count) : Linking<World>(spread, count) {
        this->make_world();
        if (Linked) this->link_all(0);
    }
    void run() override { this->world_->advance_all(); }
    std::uint64_t checksum() override { return this->world_->checksum(); }
};

/// Enters a contestant's `World` in all of these rows.
template <class World>
struct EnterWorld {
    explicit EnterWorld(const char* library, const char* variant = "") {
        EnterInEach<Relink<World>>{relink, library, variant};
        EnterInEach<DespawnTargets<World>>{despawn_targets, library, variant};
        EnterInEach<PlainLoop<World>>{plain_loop, library, variant};
    }
};

}  // namespace bench::links
