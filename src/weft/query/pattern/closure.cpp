// The list of found slots is also the queue of the search. Each search starts with a small table, so one that
// finds little does not pay for clearing what an earlier one found.

#include <weft/query/pattern/private/closure.hpp>

#include <algorithm>

namespace weft::detail::patterns {

std::span<const std::uint32_t> Closure::all(std::uint32_t start) {
    begin(start);
    while (followed_ != count_) follow_links_of(found_[followed_++]);
    return found_.first(count_);
}

bool Closure::contains(std::uint32_t start, std::uint32_t slot) {
    if (is_forest(*links_)) {
        std::uint32_t above = links_->target_of(start);
        while (above != none && above != slot) above = links_->target_of(above);
        return above != none;
    }
    begin(start);
    while (entry_for(slot) == none) {
        if (followed_ == count_) return false;
        follow_links_of(found_[followed_++]);
    }
    return true;
}

void Closure::begin(std::uint32_t start) {
    if (std::exchange(start_, start) == start) return;
    count_ = followed_ = 0;
    if (!is_forest(*links_)) rebuild_table(16);
    follow_links_of(start);
}

void Closure::follow_links_of(std::uint32_t slot) {
    const auto visit = [this](std::uint32_t reached) { add(reached); };
    if (forwards_) {
        links_->each_target(slot, visit);
    } else {
        links_->each_source(slot, visit);
    }
}

void Closure::add(std::uint32_t slot) {
    if (table_size_ != 0 && std::exchange(entry_for(slot), slot) == slot) return;
    if (count_ == found_.size()) {
        const auto larger = workspace_->array<std::uint32_t>(std::max<std::size_t>(4 * count_, 64));
        std::copy_n(found_.data(), count_, larger.data());
        found_ = larger;
    }
    found_[count_++] = slot;
    if (table_size_ != 0 && 2 * count_ > table_size_) rebuild_table(4 * table_size_);
}

void Closure::rebuild_table(std::size_t size) {
    if (size > table_.size()) table_ = workspace_->array<std::uint32_t>(size);
    table_size_ = size;
    std::fill_n(table_.data(), size, none);
    for (const std::uint32_t slot : found_.first(count_)) entry_for(slot) = slot;
}

std::uint32_t& Closure::entry_for(std::uint32_t slot) const {
    for (auto at = static_cast<std::size_t>(slot * std::uint64_t{0x9E3779B97F4A7C15U} >> 32U);; ++at) {
        std::uint32_t& entry = table_[at & (table_size_ - 1)];
        if (entry == slot || entry == none) return entry;
    }
}

}  // namespace weft::detail::patterns
