#pragma once

// All that one tile has for another in one round. A batch has no handles and no pointers, so it means the
// same whether it is handed to a tile of this rank, or encoded for another.

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include <weft/shard/model/id.hpp>
#include <weft/space/transform.hpp>

namespace weft::detail::sharding {

using Bytes = std::vector<std::byte>;

/// Where an entity is now. Its birth tile is told, and keeps these.
struct Address {
    static constexpr std::uint32_t dead = ~std::uint32_t{0};

    shard::Id id;
    /// The number of a tile, or `dead`.
    std::uint32_t tile = dead;
};
WEFT_FIELDS(Address, id, tile);

/// A message on its way.
struct Letter {
    shard::Id to;
    shard::Id from;
    /// The number of the tile that sent it, and its place among that tile's letters of the step.
    std::uint32_t source = 0;
    std::uint64_t sequence = 0;
    /// The number of the tile that gets it if it bounces.
    std::uint32_t return_to = 0;
    /// Its place in `Model::messages`.
    std::uint32_t kind = 0;
    bool bounced = false;
    Bytes bytes;
};
WEFT_FIELDS(Letter, to, from, source, sequence, return_to, kind, bounced, bytes);

/// The entities that a neighbour sees across one border or corner.
struct Strip {
    std::uint8_t side = 0;
    std::vector<shard::Id> ids;
    /// In the world, as that neighbour sees them.
    std::vector<space::Transform> places;
    /// From `Packer::pack_copies`.
    Bytes components;
};
WEFT_FIELDS(Strip, side, ids, places, components);

struct Batch {
    /// The numbers of two tiles, which may be the same.
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    /// From `Packer::pack`, or empty.
    Bytes migrants{};
    std::vector<Address> addresses{};
    std::vector<Letter> letters{};
    std::vector<Strip> strips{};
};
WEFT_FIELDS(Batch, from, to, migrants, addresses, letters, strips);

/// The batches that a tile is filling, by the number of the tile that each is for.
struct Outbox {
    [[nodiscard]] Batch& to(std::uint32_t tile) { return batches[tile]; }

    std::map<std::uint32_t, Batch> batches;
};

}  // namespace weft::detail::sharding
