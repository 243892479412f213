#include <weft/world/snapshot.hpp>

#include <algorithm>

#include <weft/world/image.hpp>
#include <weft/world/world.hpp>

namespace weft {

Snapshot::Snapshot() = default;
Snapshot::Snapshot(Snapshot&& other) noexcept = default;
Snapshot& Snapshot::operator=(Snapshot&& other) noexcept = default;
Snapshot::~Snapshot() = default;

bool Snapshot::empty() const {
    return image_ == nullptr || image_->slots.type() == nullptr;
}

std::size_t Snapshot::bytes() const {
    if (image_ == nullptr) return 0;
    std::size_t total = sizeof(detail::Image);
    detail::each_array(
        *image_, [&](const detail::Values& values) { total += sizeof(values) + values.bytes_held(); },
        [](const auto& list) { return list.held(); });
    return total;
}

void World::snapshot(Snapshot& snapshot) const {
    if (snapshot.image_ == nullptr) snapshot.image_ = std::make_unique<detail::Image>();
    detail::capture(*this, *snapshot.image_);
}

void World::restore(const Snapshot& snapshot) {
    if (snapshot.empty())
        detail::fail("restore(): the snapshot is empty. Fill it with world.snapshot() first.");
    detail::restore(*this, *snapshot.image_);
}

std::size_t History::count_before(std::uint64_t tick) const {
    return static_cast<std::size_t>(std::ranges::lower_bound(entries_, tick, {}, &Entry::tick) -
                                    entries_.begin());
}

void History::retire(std::size_t first, std::size_t last) {
    const auto from = entries_.begin() + static_cast<std::ptrdiff_t>(first);
    const auto to = entries_.begin() + static_cast<std::ptrdiff_t>(last);
    const std::size_t kept = spares_.size();
    spares_.insert(spares_.end(), std::move_iterator{from}, std::move_iterator{to});
    entries_.erase(from, to);
    // Only the buffers are kept: what the values own is outside the budget.
    for (Entry& spare : std::span{spares_}.subspan(kept))
        detail::each_array(*spare.snapshot.image_, [](detail::Values& values) { values.clear(); });
}

void History::record(const World& world, std::uint64_t tick) {
    // Nothing is dropped until the new snapshot exists, and nothing can fail after that.
    if (entries_.size() == entries_.capacity()) entries_.reserve(detail::grown(entries_.capacity(), 0));
    if (spares_.capacity() <= entries_.size() + spares_.size())
        spares_.reserve(detail::grown(spares_.capacity(), entries_.size() + spares_.size() + 1));
    if (spares_.empty()) spares_.emplace_back();
    world.snapshot(spares_.back().snapshot);
    Entry fresh = std::move(spares_.back());
    spares_.pop_back();
    fresh.tick = tick;
    fresh.bytes = fresh.snapshot.bytes();
    const std::size_t typical = fresh.bytes;
    retire(count_before(tick), entries_.size());
    entries_.push_back(std::move(fresh));

    // One spare is part of the budget, so that a full history allocates nothing.
    std::size_t total = bytes();
    while (total > budget_ && !spares_.empty()) {
        total -= spares_.back().bytes;
        spares_.pop_back();
    }
    if (!spares_.empty() || total + typical <= budget_) return;
    std::size_t dropped = 0;
    while (total > budget_ && dropped + 1 < entries_.size()) total -= entries_[dropped++].bytes;
    entries_.erase(entries_.begin(), entries_.begin() + static_cast<std::ptrdiff_t>(dropped));
    if (total + typical > budget_ && entries_.size() > 1) retire(0, 1);
}

bool History::restore(World& world, std::uint64_t tick) const {
    const Snapshot* snapshot = try_get(tick);
    if (snapshot != nullptr) world.restore(*snapshot);
    return snapshot != nullptr;
}

const Snapshot* History::try_get(std::uint64_t tick) const {
    const std::size_t index = count_before(tick);
    return index < entries_.size() && entries_[index].tick == tick ? &entries_[index].snapshot : nullptr;
}

std::optional<std::uint64_t> History::latest_at(std::uint64_t tick) const {
    const auto after = std::ranges::upper_bound(entries_, tick, {}, &Entry::tick);
    return after != entries_.begin() ? std::optional{std::prev(after)->tick} : std::nullopt;
}

std::optional<std::uint64_t> History::oldest() const {
    return entries_.empty() ? std::nullopt : std::optional{entries_.front().tick};
}

std::optional<std::uint64_t> History::newest() const {
    return entries_.empty() ? std::nullopt : std::optional{entries_.back().tick};
}

void History::forget_before(std::uint64_t tick) {
    retire(0, count_before(tick));
}

void History::clear() {
    entries_.clear();
    spares_.clear();
}

std::size_t History::bytes() const {
    std::size_t total = 0;
    for (const Entry& entry : entries_) total += entry.bytes;
    for (const Entry& entry : spares_) total += entry.bytes;
    return total;
}

}  // namespace weft
