// Copying a world of Position, Velocity and Health to memory and back, with buffers that are already warm.
#pragma once

#include "harness/components.hpp"
#include "harness/harness.hpp"

namespace bench::snapshot {

inline const Row snapshot_and_restore{
    .position = 70,
    .name = "snapshot",
    .title = "snapshot plus restore, warm",
    .targets = {{.ratio = 3}, {.ratio = 1 / 1.5, .against = "arrays memcpy"}},
    .core = true,
};

/// Times `take` and `restore`. For the checksum it changes the world between them.
template <class State>
class RoundTrip : public Trial {
public:
    explicit RoundTrip(std::size_t count) : state_(count) {}
    void run() override {
        state_.take();
        barrier();
        state_.restore();
    }
    std::uint64_t checksum() override {
        state_.disturb();
        state_.take();
        state_.disturb();
        state_.restore();
        return state_.checksum();
    }

private:
    State state_;
};

}  // namespace bench::snapshot
