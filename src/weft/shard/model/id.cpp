// Issues ids, and spells them for messages.

#include <weft/shard/model/id.hpp>

#include <weft/shard/model/tile.hpp>

namespace weft::shard {

std::string to_string(Id id) {
    return id ? detail::join({std::to_string(id.tile()), ":", std::to_string(id.number())}) : "null";
}

Id Tile::new_id() {
    if ((ids_issued + 1) >> Id::number_bits != 0)
        detail::fail("Tile::new_id(): the tile has issued all of its 2^40 - 1 ids. Use a finer grid.");
    return {std::uint64_t{index} << Id::number_bits | ++ids_issued};
}

}  // namespace weft::shard
