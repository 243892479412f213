// The sorted list behind a `TableMap`, and the choice between it and the array. Every number in the list lies
// past the end of the array, so each has only one home.

#include <weft/storage/tables/detail/table_map.hpp>

#include <algorithm>

#include <weft/storage/tables/detail/store.hpp>

namespace weft::detail {

template <class T>
std::size_t TableMap<T>::position_of(std::size_t number) const noexcept {
    const auto found = std::ranges::lower_bound(overflow_, number, {}, &Listed::number);
    return static_cast<std::size_t>(found - overflow_.begin());
}

template <class T>
T* TableMap<T>::search(std::size_t number) const noexcept {
    const std::size_t at = position_of(number);
    return at < overflow_.size() && overflow_[at].number == number ? overflow_[at].value : nullptr;
}

template <class T>
void TableMap<T>::make_room(std::size_t number, std::size_t& allowance) {
    // A gap of this many entries costs about as much as the table's column does, so it is free.
    constexpr std::size_t free_gap = 64;
    if (number < array_size_) return;
    const std::size_t cost = std::max(number - array_size_, free_gap) - free_gap;
    if (!overflows_ && cost <= allowance) {
        array_.resize(number + 1);
        array_data_ = array_.data();
        array_size_ = array_.size();
        allowance -= cost;
        return;
    }
    const std::size_t at = position_of(number);
    if (at < overflow_.size() && overflow_[at].number == number) return;
    overflow_.insert(overflow_.begin() + static_cast<std::ptrdiff_t>(at), {number, nullptr});
    overflows_ = true;
}

template <class T>
T*& TableMap<T>::entry(std::size_t number) noexcept {
    return number < array_size_ ? array_[number] : overflow_[position_of(number)].value;
}

template class TableMap<const Column>;
template class TableMap<Edge>;

}  // namespace weft::detail
