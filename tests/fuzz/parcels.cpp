// The target for parcels. One that is read is also unstowed, into a world whose entities wait for it.

#include <algorithm>

#include <support/sealed.hpp>

#include "oracles.hpp"
#include "specimen.hpp"
#include "target.hpp"

namespace fuzz {
namespace {

bool read_and_unstow(std::string_view input) {
    const std::string sealed = support::sealed(std::string{input});
    // With no spare capacity, AddressSanitizer sees a read past the end.
    const std::vector<char> exact(sealed.begin(), sealed.end());
    std::vector<std::string> unknown;
    const weft::LoadOptions options{.limits = limits, .unknown = input.size() % 2 == 0 ? nullptr : &unknown};
    weft::Result<weft::Parcel> read = weft::read_parcel(schema(), std::as_bytes(std::span{exact}), options);
    if (!read) {
        require_readable(read.error());
        require(unknown.empty(), "a refused parcel reports no unknown names");
        return false;
    }

    weft::World world = make_world();
    const std::vector<weft::Entity> entities = everyone_in(world);
    const std::uint64_t before = weft::hash(world, schema());
    const bool concerns_someone =
        std::ranges::any_of(read->entities(), [&](weft::Entity entity) { return world.alive(entity); });
    if (!concerns_someone) return true;
    const auto unstow = [&] { return weft::unstow(world, std::move(*read)); };
    require(!unstow() && require_valid(world, schema()) == before, "a stale parcel changes nothing");

    static_cast<void>(weft::stow(world, schema(), entities));
    for (const weft::Entity entity : entities) world.set(entity, weft::Stowed{read->hash()});
    require(unstow(), "a parcel returns to the entities that wait for it");
    play(world);
    reloaded(world, schema(), false);
    return true;
}

std::string parcel_of(weft::World world) {
    const std::vector<std::byte> bytes = weft::stow(world, schema(), everyone_in(world));
    return std::string{weft::detail::saving::text_of(bytes)};
}

std::vector<std::string> parcel_seeds() {
    weft::World small;
    small.spawn(Spot{});
    return {parcel_of(make_world()), parcel_of(std::move(small))};
}

}  // namespace

const Target parcel{read_and_unstow, parcel_seeds};

}  // namespace fuzz
