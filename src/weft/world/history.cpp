// A history is two rings: the snapshots that are kept, and emptied ones whose buffers wait for reuse. Both
// count against the budget. Apart from the snapshot itself, recording costs the same however long the history
// is. A block that snapshots share counts towards the oldest of them.

#include <weft/world/history.hpp>

#include <algorithm>
#include <ranges>
#include <utility>

#include <weft/world/state/private/transfer.hpp>
#include <weft/world/world.hpp>

namespace weft {

History::Ring::Ring(Ring&& other) noexcept {
    *this = std::move(other);
}

History::Ring& History::Ring::operator=(Ring&& other) noexcept {
    entries_ = std::exchange(other.entries_, std::vector<Entry>{});
    first_ = std::exchange(other.first_, 0);
    size_ = std::exchange(other.size_, 0);
    bytes_ = std::exchange(other.bytes_, 0);
    return *this;
}

std::size_t History::Ring::position_of(std::size_t index) const {
    const std::size_t position = first_ + index;
    return position < entries_.size() ? position : position - entries_.size();
}

void History::Ring::reserve(std::size_t count) {
    if (count <= entries_.size()) return;
    Ring larger;
    larger.entries_.resize(detail::grown(entries_.size(), count));
    while (size_ != 0) larger.push_back(pop_front());
    *this = std::move(larger);
}

void History::Ring::push_back(Entry entry) noexcept {
    bytes_ += entry.bytes;
    entries_[position_of(size_++)] = std::move(entry);
}

History::Entry History::Ring::pop_back() noexcept {
    Entry& last = entries_[position_of(--size_)];
    bytes_ -= last.bytes;
    return std::move(last);
}

History::Entry History::Ring::pop_front() noexcept {
    Entry& first = entries_[std::exchange(first_, position_of(1))];
    --size_;
    bytes_ -= first.bytes;
    return std::move(first);
}

void History::Ring::recount_front(std::size_t bytes) noexcept {
    bytes_ = bytes_ - std::exchange(entries_[first_].bytes, bytes) + bytes;
}

std::size_t History::count_before(std::uint64_t tick) const {
    const auto indices = std::views::iota(std::size_t{0}, size());
    const auto found =
        std::ranges::lower_bound(indices, tick, {}, [&](std::size_t i) { return kept_[i].tick; });
    return found != indices.end() ? *found : size();
}

void History::keep_as_spare(Entry entry) noexcept {
    detail::retire(*entry.snapshot.flat_);
    entry.bytes = entry.snapshot.bytes();
    spares_.push_back(std::move(entry));
}

History::Entry History::take_oldest() noexcept {
    Entry oldest = kept_.pop_front();
    if (!empty() && oldest.snapshot.flat_->slot_blocks != nullptr)
        kept_.recount_front(kept_[0].snapshot.bytes());
    return oldest;
}

void History::record(const World& world, std::uint64_t tick) {
    // Nothing is dropped until the new snapshot exists, and nothing can fail after that.
    kept_.reserve(size() + 1);
    spares_.reserve(size() + spares_.size() + 1);
    Entry fresh = spares_.size() != 0 ? spares_.pop_back() : Entry{};
    world.snapshot(fresh.snapshot);
    fresh.tick = tick;
    while (newest() >= tick) keep_as_spare(kept_.pop_back());
    fresh.bytes =
        detail::bytes_of(*fresh.snapshot.flat_, empty() ? nullptr : kept_[size() - 1].snapshot.flat_.get());
    const std::size_t typical = fresh.bytes;
    kept_.push_back(std::move(fresh));

    // One spare is part of the budget, so that a full history allocates nothing.
    while (bytes() > budget_ && spares_.size() != 0) spares_.pop_back();
    if (spares_.size() != 0) return;
    while (bytes() > budget_ && size() > 1) take_oldest();
    if (bytes() + typical > budget_ && size() > 1) keep_as_spare(take_oldest());
}

bool History::restore(World& world, std::uint64_t tick) const {
    const Snapshot* snapshot = try_get(tick);
    if (snapshot != nullptr) world.restore(*snapshot);
    return snapshot != nullptr;
}

const Snapshot* History::try_get(std::uint64_t tick) const {
    const std::size_t index = count_before(tick);
    return index < size() && kept_[index].tick == tick ? &kept_[index].snapshot : nullptr;
}

std::optional<std::uint64_t> History::latest_at(std::uint64_t tick) const {
    const std::size_t index = count_before(tick);
    if (index < size() && kept_[index].tick == tick) return tick;
    return index != 0 ? std::optional{kept_[index - 1].tick} : std::nullopt;
}

std::optional<std::uint64_t> History::oldest() const {
    return empty() ? std::nullopt : std::optional{kept_[0].tick};
}

std::optional<std::uint64_t> History::newest() const {
    return empty() ? std::nullopt : std::optional{kept_[size() - 1].tick};
}

void History::forget_before(std::uint64_t tick) {
    while (!empty() && kept_[0].tick < tick) keep_as_spare(take_oldest());
}

void History::clear() {
    kept_ = {};
    spares_ = {};
}

std::size_t History::bytes() const {
    return kept_.bytes() + spares_.bytes();
}

}  // namespace weft
