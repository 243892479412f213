#pragma once

// Carries messages in two hops, which ride on the two rounds of a step. The first leads to a tile that knows
// what became of the target in this step: the sender's own, that of the target's ghost, or else the target's
// birth tile. The second leads to the target, or back.

#include <cstddef>
#include <span>
#include <vector>

#include <weft/shard/tile/private/halo.hpp>
#include <weft/shard/tile/private/registry.hpp>

namespace weft::detail::sharding {

class Post {
public:
    /// Adds the systems that read the `Send` events. The schedule must not outlive this.
    Post(Site& site, Schedule& schedule, const Registry& registry, const Halo& halo);

    /// Takes the first hop of all that has been sent, once the leavers have left. Returns how many.
    std::size_t dispatch();
    /// Takes the second hop of a batch's letters, once all arrivals and reports are in.
    void forward(Batch& batch);
    /// Sends the `Message` and `Bounced` events.
    void deliver(std::span<Batch> batches);

private:
    void take(std::uint32_t kind, const void* event);

    Site& site_;
    Schedule& schedule_;
    const Registry& registry_;
    const Halo& halo_;
    std::uint64_t sent_ = 0;
};

}  // namespace weft::detail::sharding
