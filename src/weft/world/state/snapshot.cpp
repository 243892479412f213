// The few things that a snapshot can say about itself. `World` fills and restores it, through capture.cpp and
// restore.cpp.

#include <weft/world/state/snapshot.hpp>

#include <weft/world/state/private/transfer.hpp>

namespace weft {

Snapshot::Snapshot() = default;
Snapshot::Snapshot(Snapshot&& other) noexcept = default;
Snapshot& Snapshot::operator=(Snapshot&& other) noexcept = default;
Snapshot::~Snapshot() = default;

bool Snapshot::empty() const {
    return flat_ == nullptr || flat_->slots.type() == nullptr;
}

std::size_t Snapshot::bytes() const {
    return flat_ != nullptr ? detail::bytes_of(*flat_) : 0;
}

const detail::FlatState& detail::state_of(const Snapshot& snapshot, const char* call) {
    if (snapshot.empty()) fail({call, ": the snapshot is empty. Fill it with World::snapshot() first."});
    return *snapshot.flat_;
}

}  // namespace weft
