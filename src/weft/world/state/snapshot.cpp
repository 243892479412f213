// What a snapshot says of itself. `World` fills and restores it.

#include <weft/world/state/snapshot.hpp>

#include <weft/world/state/detail/flat_state.hpp>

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

}  // namespace weft
