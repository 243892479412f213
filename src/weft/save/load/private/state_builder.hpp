#pragma once

// Builds the flat state that a load hands to the world. The loader of each format feeds it what the file
// holds, and it charges each thing to the load's budget. A function that returns false or null has told the
// context why.

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <weft/save/document/private/document.hpp>
#include <weft/save/load/private/load_context.hpp>
#include <weft/seams/detail/state.hpp>

namespace weft::detail::saving {

/// What becomes of the saved values of one type.
struct Destination {
    /// Null if the values are left out of the world.
    const Listing* listing = nullptr;
    std::vector<const Migration*> migrations;

    /// False also for a kind of link that carries no data.
    [[nodiscard]] bool takes_values() const { return listing != nullptr && listing->codec != nullptr; }
    /// The type that the saved values are read as.
    [[nodiscard]] const Description& saved_type() const {
        return migrations.empty() ? listing->codec->description() : migrations.front()->from();
    }
};

class StateBuilder {
public:
    explicit StateBuilder(LoadContext& file) : context(file) {}

    /// Finds where a saved type goes. A `version` of zero is the present one.
    bool find(Category category, std::string_view name, std::uint32_t version, std::optional<Element> at,
              Destination& to);
    /// Appends a value, through its migrations.
    bool append(const Destination& to, Element value, Values& values);
    /// Appends the default value, and gives it, or null on failure.
    void* append_default(const Listing& listing, Values& values);

    /// Sets the clocks. It must come before `append_marks`, which needs the change counter.
    void set_time(const SavedTime& time);
    /// Appends a row's change marks, if its type is tracked. Two zeros mean that it was added just now.
    void append_marks(FlatColumn& column, std::uint64_t added, std::uint64_t changed) const;

    /// Where a component's values wait, in any order, unless they go straight into the flat state's tables.
    FlatSet& pool(const Listing& listing);
    /// Puts these entities of a pool first, in this order. Entities that the pool lacks are ignored.
    static void reorder(FlatSet& pool, std::span<const Entity> first);

    /// These return an empty array that is part of the flat state.
    Values& add_resource(const Listing& listing);
    Values& add_channel(const Listing& listing);
    /// Its arrays have their types, and are empty.
    FlatLinks& add_links(const Listing& listing);
    /// The entities whose component is switched off. The caller must add one.
    Values& switches_of(const Listing& listing);
    /// These give null or false on failure.
    FlatSystem* add_system();
    Values* add_local(FlatSystem& system, const Listing& listing, std::uint32_t ordinal,
                      std::optional<Element> at);
    bool add_reader(FlatSystem& system, const FlatReader& reader, std::optional<Element> at);
    bool afford_table(std::size_t columns);
    /// An event's channel, or that of a component's removals. A component that is not tracked has none.
    [[nodiscard]] static std::optional<ChannelKey> channel_of(const Listing* listing);

    /// Completes the flat state and loads it. With `allow_gaps`, a slot that nothing mentions is retired.
    bool load(World& world, bool allow_gaps);

    LoadContext& context;
    FlatState flat;
    std::vector<Entity> free;
    std::vector<std::uint32_t> retired;
    // A loader either fills `flat.tables` itself, or leaves it to `load`. For that it gives the components of
    // each table here by rank, lists the entities in order, and puts their values in pools.
    std::vector<std::vector<const Listing*>> ranks;
    std::vector<Entity> entities;

private:
    bool check_ordinal(std::uint32_t ordinal, std::optional<Element> at);
    bool make_slots(bool allow_gaps);
    bool claim(std::uint32_t index, Slot slot);
    bool fill_tables();

    /// Listings lie in one array, so their addresses are in order of listing.
    std::map<const Listing*, FlatSet> pools_;
};

void init_column(FlatColumn& column, const TypeInfo& type);

// The words of refusals that both formats share, for a save from before a type's traits changed.
[[nodiscard]] std::string carries_no_data(const Listing& kind);
[[nodiscard]] std::string changed_symmetry(const Listing& kind);
[[nodiscard]] std::string not_switchable(const Listing& component, Entity entity);

}  // namespace weft::detail::saving
