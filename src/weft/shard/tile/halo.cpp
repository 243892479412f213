// A ghost keeps its handle for as long as its original stays in sight, even if that changes tiles. The old
// ghosts and the new strips are both put in order of id, so one pass pairs them up.

#include <weft/shard/tile/private/halo.hpp>

#include <algorithm>
#include <array>

namespace weft::detail::sharding {
namespace {

using space::Transform;

constexpr std::array<Side, 8> sides{{{-1, -1}, {0, -1}, {1, -1}, {-1, 0}, {1, 0}, {-1, 1}, {0, 1}, {1, 1}}};

/// Whether a coordinate is within reach of the tile that lies a step of -1, 0 or 1 along its axis.
bool is_in_sight(float at, int step, float low, float high, float reach) {
    if (step < 0) return at <= low + reach;
    if (step > 0) return at >= high - reach;
    return at >= low - reach && at <= high + reach;
}

/// An entry of the new list of ghosts, and its place among those of all the strips.
struct Sighting {
    GhostEntry entry;
    std::size_t place;
};

/// Gives the sightings of one id the handles of its old ghosts, which are set to null. A ghost that is seen
/// from the same side as before has the first claim.
void inherit_handles(std::span<Sighting> sightings, std::span<GhostEntry> old) {
    for (const bool any_side : {false, true}) {
        for (Sighting& sighting : sightings) {
            for (GhostEntry& ghost : old) {
                if (!sighting.entry.entity && (any_side || ghost.side == sighting.entry.side))
                    sighting.entry.entity = std::exchange(ghost.entity, {});
            }
        }
    }
}

/// Both lists are in order of id. Returns the old ghosts that are out of sight now.
std::vector<Entity> pair_up(std::span<Sighting> sightings, std::span<GhostEntry> old) {
    auto next = sightings.begin();
    for (auto first = old.begin(); first != old.end();) {
        const shard::Id id = first->id;
        const auto last =
            std::find_if(first, old.end(), [&](const GhostEntry& each) { return each.id != id; });
        next = std::find_if(next, sightings.end(), [&](const Sighting& each) { return each.entry.id >= id; });
        const auto end =
            std::find_if(next, sightings.end(), [&](const Sighting& each) { return each.entry.id != id; });
        inherit_handles({next, end}, {first, last});
        first = last;
    }
    std::vector<Entity> gone;
    for (const GhostEntry& ghost : old) {
        if (ghost.entity) gone.push_back(ghost.entity);
    }
    return gone;
}

void apply_strip(Site& site, const Strip& strip, std::span<Entity> ghosts) {
    const std::array<UntypedValue, 3> extras{{{type_id<shard::Id>(), strip.ids.data()},
                                              {type_id<Transform>(), strip.places.data()},
                                              {type_id<shard::Ghost>()}}};
    site.packer.unpack_copies(site.world, strip.components, ghosts, extras).value();
    for (std::size_t at = 0; at < ghosts.size(); ++at)
        site.world.get<Transform>(ghosts[at]) = strip.places[at];
}

}  // namespace

Halo::Halo(Site& site) : site_(site) {
    site.world.set_resource(Ghosts{});
}

void Halo::show(std::span<const Placed> placed) {
    const Geometry& geometry = site_.rules.geometry;
    const float reach = geometry.reach();
    if (reach == 0 || placed.empty()) return;
    const std::vector<TypeId>& types = site_.rules.model.ghost_components;
    const shard::Tile& tile = site_.bounds;
    std::vector<Entity> seen;
    for (const Side side : sides) {
        const std::optional<Neighbour> neighbour = geometry.neighbour(site_.number, side);
        if (!neighbour) continue;
        Strip strip;
        strip.side = side.code();
        seen.clear();
        for (const auto& [entity, id, place] : placed) {
            if (!is_in_sight(place.position.x, side.x, tile.low.x, tile.high.x, reach) ||
                !is_in_sight(place.position.y, side.y, tile.low.y, tile.high.y, reach))
                continue;
            seen.push_back(entity);
            strip.ids.push_back(id);
            strip.places.emplace_back(place).position += neighbour->shift;
        }
        if (seen.empty()) continue;
        strip.components = site_.packer.pack_copies(site_.world, seen, types);
        site_.outbox.to(neighbour->number).strips.push_back(std::move(strip));
    }
}

void Halo::keep(std::span<Batch> batches) {
    for (Batch& batch : batches) kept_.push_back({.from = batch.from, .strips = std::move(batch.strips)});
}

void Halo::renew() {
    std::vector<Sighting> sightings;
    const std::vector<Batch> all = std::exchange(kept_, {});
    for (const Batch& batch : all) {
        const std::uint32_t origin = site_.rules.geometry.index_of(batch.from);
        for (const Strip& strip : batch.strips) {
            for (const shard::Id id : strip.ids)
                sightings.push_back({{id, strip.side, origin, {}}, sightings.size()});
        }
    }
    std::ranges::sort(sightings, {},
                      [](const Sighting& each) { return std::pair(each.entry.id.bits, each.entry.side); });

    std::vector<GhostEntry>& ghosts = site_.world.resource<Ghosts>().all;
    if (const Result<> ended = site_.packer.remove_copies(site_.world, pair_up(sightings, ghosts)); !ended)
        fail({"a ghost cannot end, since ", ended.error().message, " Refer to a ghost by its shard::Id."});

    std::vector<Entity> handles(sightings.size());
    for (const Sighting& each : sightings) handles[each.place] = each.entry.entity;
    std::span<Entity> rest = handles;
    for (const Batch& batch : all) {
        for (const Strip& strip : batch.strips) {
            apply_strip(site_, strip, rest.first(strip.ids.size()));
            rest = rest.subspan(strip.ids.size());
        }
    }
    ghosts.clear();
    for (const Sighting& each : sightings) ghosts.emplace_back(each.entry).entity = handles[each.place];
    seal();
}

void Halo::seal() {
    digests_.clear();
    for (const GhostEntry& ghost : site_.world.resource<const Ghosts>().all)
        digests_.push_back(site_.packer.hash(site_.world, ghost.entity));
}

void Halo::require_untouched() {
    constexpr std::string_view remedy =
        ". A ghost is a read-only copy of another tile's entity. Send a message to its shard::Id instead.";
    const World& world = site_.world;
    const std::vector<GhostEntry>& ghosts = world.resource<Ghosts>().all;
    if (ghosts.size() != digests_.size())
        fail("the tile's world was restored or loaded, which it cannot be.");
    for (std::size_t at = 0; at < ghosts.size(); ++at) {
        const Entity entity = ghosts[at].entity;
        if (world.alive(entity) && site_.packer.hash(world, entity) == digests_[at]) continue;
        fail({"the ghost ", to_string(entity), " (id ", to_string(ghosts[at].id), ") was ",
              world.alive(entity) ? "written to" : "despawned", remedy});
    }
    if (site_.query_all({{type_id<shard::Ghost>(), TypeTerm::with}}).count() != ghosts.size())
        fail({"a ghost was cloned, or an entity was given the tag Ghost", remedy});
}

std::optional<std::uint32_t> Halo::origin_of(shard::Id id) const {
    const std::vector<GhostEntry>& ghosts = std::as_const(site_.world).resource<Ghosts>().all;
    const auto found = std::ranges::lower_bound(ghosts, id, {}, &GhostEntry::id);
    if (found == ghosts.end() || found->id != id) return std::nullopt;
    return site_.rules.geometry.beside(site_.number, found->origin);
}

}  // namespace weft::detail::sharding
