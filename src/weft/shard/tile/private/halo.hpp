#pragma once

// Shows a tile's neighbours the entities near its borders, and keeps the ghosts of theirs. Each step sends
// every strip whole, so a tile needs no memory of what it has sent, and a ghost that is not renewed ends.

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <weft/shard/tile/private/site.hpp>

namespace weft::detail::sharding {

class Halo {
public:
    explicit Halo(Site& site);

    /// Sends a strip to each neighbour that can see any of these entities.
    void show(std::span<const Placed> placed);
    /// Takes the strips out of the batches.
    void keep(std::span<Batch> batches);
    /// Makes the ghosts match the strips that have been kept, and then calls `seal`.
    void renew();

    /// Notes what the ghosts hold now.
    void seal();
    /// Reports misuse if any ghost has been changed, despawned or made since then.
    void require_untouched();

    /// The number of the tile whose entity has a ghost here, if there is one with that id.
    [[nodiscard]] std::optional<std::uint32_t> origin_of(shard::Id id) const;
    [[nodiscard]] std::size_t size() const { return digests_.size(); }

private:
    Site& site_;
    std::vector<Batch> kept_;
    /// One for each entry of `Ghosts`.
    std::vector<std::uint64_t> digests_;
};

}  // namespace weft::detail::sharding
