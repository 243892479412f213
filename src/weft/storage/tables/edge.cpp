// Makes the plan of an edge, and copies the values whose size has no list of its own.

#include <weft/storage/tables/private/edge.hpp>

namespace weft::detail {

void Edge::plan() noexcept {
    Step* next = reinterpret_cast<Step*>(this + 1);
    const auto list = [&](auto has_size) {
        for (const Column& column : from->filled()) {
            const Column* twin = column.store->column_in(to->rank);
            if (twin != nullptr && has_size(column.stride))
                ::new (next++) Step{column.at(0), twin->at(0), column.stride};
        }
        return next;
    };
    eights_end_ = list([](std::size_t size) { return size == 8; });
    fours_end_ = list([](std::size_t size) { return size == 4; });
    end_ = list([](std::size_t size) { return size != 8 && size != 4; });
    layout_ = from->layout + to->layout;
}

WEFT_ONE_COPY void Edge::carry_other_sizes(std::size_t row, std::size_t new_row,
                                           std::size_t last) const noexcept {
    for (const Step *step = fours_end_, *end = end_; step != end; ++step) {
        const auto [here, there, size] = *step;
        copy_bytes(there + new_row * size, here + row * size, size);
        if (row != last) copy_bytes(here + row * size, here + last * size, size);
    }
}

}  // namespace weft::detail
