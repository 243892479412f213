#pragma once

// Keeps ids unique, and knows where their entities are. Each tile holds the address of every living entity
// that was born on it and is elsewhere, so any entity is at most one question away. Its tables follow from
// the state of all tiles, so they are in no hash or checkpoint. In a model without messages they stay empty.

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <weft/shard/tile/private/id_table.hpp>
#include <weft/shard/tile/private/site.hpp>

namespace weft::detail::sharding {

class Registry {
public:
    /// Starts to note births and deaths.
    explicit Registry(Site& site);

    /// After the systems have run: gives each new entity an id of its own, and reports the deaths.
    void settle();
    /// The entities have left, or have arrived.
    void note_departures(std::span<const shard::Left> all);
    void note_arrivals(std::span<const shard::Arrived> all);
    /// After a load: lists the entities that are here.
    void list_residents();
    /// After a resume: reports each entity that was born elsewhere.
    void announce_all();
    /// Takes in what another tile has reported.
    void update(const Batch& batch);

    /// The tile's own entity with that id, or null.
    [[nodiscard]] Entity resident(shard::Id id) const;
    /// The number of the tile that has the entity, if it is here, has just left, or was born here and lives.
    /// The last of these holds only once this step's reports are in.
    [[nodiscard]] std::optional<std::uint32_t> locate(shard::Id id, bool reports_are_in) const;

    /// What goes along when the tile changes ranks.
    [[nodiscard]] std::vector<Address> addresses() const;
    void restore(std::span<const Address> addresses);

private:
    [[nodiscard]] std::vector<Entity> find_unnamed(const Vitals& vitals);
    void report(Address address);

    Site& site_;
    bool keeps_addresses_;
    IdTable<Entity> residents_;
    // These two give the numbers of tiles.
    IdTable<std::uint32_t> abroad_;
    IdTable<std::uint32_t> just_left_;
    std::vector<Subscription> hooks_;
};

}  // namespace weft::detail::sharding
