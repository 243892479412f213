#pragma once

// Builds the image that a load hands to the world, from either format.

#include <cstdint>
#include <map>
#include <span>
#include <string_view>
#include <vector>

#include <weft/save/document/private/document.hpp>
#include <weft/save/load/private/load_context.hpp>
#include <weft/seams/detail/state.hpp>

namespace weft::detail::saving {

/// What becomes of the saved values of one type.
struct Destination {
    /// Null if they are left out.
    const Listing* listing = nullptr;
    std::vector<const Migration*> migrations;

    /// The type that the saved values are read as.
    [[nodiscard]] const Description& saved_type() const {
        return migrations.empty() ? listing->codec->description() : migrations.front()->from();
    }
};

class Assembly {
public:
    explicit Assembly(Reading& file) : reading(file) {}

    /// Finds where a saved type goes. A `version` of zero is the present one.
    bool find(Role role, std::string_view name, std::uint32_t version, std::optional<Item> at,
              Destination& to);
    /// Appends a value, through its migrations.
    bool append(const Destination& to, Item value, Values& values);

    /// Call it before `append_marks`.
    void set_time(const SavedTime& time);
    /// Does nothing unless the type is tracked. Zeros stand for the present.
    void append_marks(ColumnImage& column, std::uint64_t added, std::uint64_t changed) const;

    /// Where a component's values wait, in any order, unless they go straight into the image's tables.
    SetImage& pool(const Listing& listing);
    /// Puts these entities of a pool first, in this order. Those that it lacks do not matter.
    static void reorder(SetImage& pool, std::span<const Entity> first);

    /// These return an empty array that is part of the image.
    Values& add_resource(const Listing& listing);
    Values& add_channel(const Listing& listing);
    Values& add_links(const Listing& listing);
    /// These give null or false on failure.
    SystemImage* add_system();
    Values* add_local(SystemImage& system, const Listing& listing, std::uint32_t ordinal,
                      std::optional<Item> at);
    bool add_reader(SystemImage& system, const ReaderImage& reader, std::optional<Item> at);
    bool afford_table(std::size_t columns);
    /// An event's channel, or that of a component's removals. A component that is not tracked has none.
    [[nodiscard]] static std::optional<ChannelKey> channel_of(const Listing* listing);

    /// Completes the image and loads it. With `allow_gaps`, a slot that nothing mentions is retired.
    bool load(World& world, bool allow_gaps);

    Reading& reading;
    Image image;
    std::vector<Entity> free;
    std::vector<std::uint32_t> retired;
    // The other way to give tables: their components by rank, the entities in order, and the values in pools.
    std::vector<std::vector<const Listing*>> ranks;
    std::vector<Entity> entities;

private:
    bool check_ordinal(std::uint32_t ordinal, std::optional<Item> at);
    bool make_slots(bool allow_gaps);
    bool claim(std::uint32_t index, Slot slot);
    bool fill_tables();

    /// Listings lie in one array, so their addresses are in order of listing.
    std::map<const Listing*, SetImage> pools_;
};

void init_column(ColumnImage& column, const TypeInfo& type);

// binary_load.cpp and json_load.cpp
bool load_binary(World& world, Bytes bytes, Reading& reading);
bool load_json(World& world, std::string_view text, Reading& reading);

}  // namespace weft::detail::saving
