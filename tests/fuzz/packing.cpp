// The target for what a packer unpacks. The first byte chooses between entities that move and copies.

#include <weft/save/io/private/bytes.hpp>

#include "oracles.hpp"
#include "specimen.hpp"
#include "target.hpp"

namespace fuzz {
namespace {

weft::Result<> unpack(weft::Packer& packer, weft::World& world, bool as_copies,
                      std::span<const std::byte> bytes) {
    if (!as_copies) {
        const auto arrived = packer.unpack(world, bytes);
        return arrived ? weft::Result<>{} : arrived.error();
    }
    // Some copies exist already, and one is new.
    std::vector<weft::Entity> copies = everyone_in(world);
    copies.back() = {};
    return packer.unpack_copies(world, bytes, copies);
}

bool unpack_and_play(std::string_view input) {
    if (input.empty()) return false;
    // With no spare capacity, AddressSanitizer sees a read past the end.
    const std::vector<char> exact(input.begin() + 1, input.end());
    weft::World world = make_world();
    const std::uint64_t before = weft::hash(world, schema());
    weft::Packer packer{schema(), limits};
    const weft::Result<> unpacked = unpack(packer, world, input[0] % 2 != 0, std::as_bytes(std::span{exact}));
    const std::uint64_t after = require_valid(world, schema());
    if (!unpacked) {
        require_readable(unpacked.error());
        require(after == before, "refused bytes change nothing");
        return false;
    }
    play(world);
    reloaded(world, schema(), false);
    return true;
}

std::vector<std::string> packed_seeds() {
    using weft::detail::saving::text_of;
    const weft::World world = make_world();
    const std::vector<weft::Entity> entities = everyone_in(world);
    weft::Packer packer{schema()};
    const std::vector<std::byte> moved = packer.pack(world, entities).value();
    const std::vector<std::byte> copied = packer.pack_copies(world, entities, packer.component_types());
    return {'\0' + std::string{text_of(moved)}, '\1' + std::string{text_of(copied)}};
}

}  // namespace

const Target packed{unpack_and_play, packed_seeds};

}  // namespace fuzz
