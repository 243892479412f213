// Packs entities into a parcel, which is a document that has only types, tables and switches. Entities share
// a table if the same components of theirs are packed, whether sparse or not. The bytes therefore follow from
// the values, their switches and the order of the entities alone, and are complete before the world is
// touched.

#include <algorithm>
#include <map>

#include <weft/save/binary/private/binary.hpp>
#include <weft/save/stream/parcel.hpp>
#include <weft/save/stream/private/contents.hpp>
#include <weft/seams/detail/exchange.hpp>
#include <weft/world/world.hpp>

namespace weft::detail::saving {
namespace {

class Packer {
public:
    Packer(const World& world, const Catalog& catalog) : world_(world), inventory_(catalog) {}

    /// Packs a living entity, and returns the types that are to leave it. They last as long as the packer.
    std::span<const TypeInfo* const> pack(Entity entity) {
        list_components(world_, entity, components_);
        const Packing& packing = packing_of_components();
        SavedTable& table = document_.tables[packing.table];
        table.entities.add(entity);
        auto column = table.columns.begin();
        for (const auto& [listing, position] : packing.columns) {
            ByteWriter out = column->values.append();
            listing->codec->encode(components_[position].value, out);
            if (components_[position].off) {
                Off& off = off_[listing->name];
                off.type = column->type;
                off.entities.push_back(entity);
            }
            ++column->count;
            ++column;
        }
        return packing.leaving;
    }

    std::vector<std::byte> finish() {
        inventory_.require_complete("stow()");
        for (const auto& [name, off] : off_) add_switches(document_, *off.type, off.entities);
        number_types(document_);
        require_loadable(document_, "stow()");
        return write_binary(document_, FileKind::parcel);
    }

private:
    using Types = std::vector<const TypeInfo*>;

    struct Source {
        const Listing* listing;
        /// Its index in `components_`.
        std::size_t position;
    };

    /// What happens to each entity that has one list of components.
    struct Packing {
        std::size_t table = 0;
        std::vector<Source> columns;
        Types leaving;
    };

    /// The entities whose component of one type is switched off.
    struct Off {
        const SavedType* type = nullptr;
        std::vector<Entity> entities;
    };

    const Packing& packing_of_components() {
        // Neighbours are usually alike.
        if (latest_ != nullptr && std::ranges::equal(types_, components_, {}, {}, &MergeValue::type))
            return *latest_;
        types_.clear();
        for (const MergeValue& component : components_) types_.push_back(component.type);
        const auto [entry, is_new] = packings_.try_emplace(types_);
        if (is_new) plan(entry->second);
        latest_ = &entry->second;
        return *latest_;
    }

    void plan(Packing& packing) {
        for (std::size_t position = 0; position < types_.size(); ++position) {
            const TypeInfo& type = *types_[position];
            if (same_type(type, *type_info<Name>) || same_type(type, *type_info<Disabled>)) continue;
            if (type.traits.transient) {
                packing.leaving.push_back(&type);
            } else if (const Listing* listing = inventory_.find(Category::component, type)) {
                packing.leaving.push_back(&type);
                packing.columns.push_back({listing, position});
            }
        }
        std::ranges::sort(packing.columns, {},
                          [](const Source& source) { return std::string_view{source.listing->name}; });
        std::vector<const Listing*> listings;
        listings.reserve(packing.columns.size());
        for (const Source& source : packing.columns) listings.push_back(source.listing);

        const auto [entry, is_new] = tables_.emplace(listings, document_.tables.size());
        packing.table = entry->second;
        if (!is_new) return;
        SavedTable& table = document_.tables.emplace_back();
        for (const Listing* listing : listings) table.columns.push_back({&add_type(document_, *listing)});
    }

    const World& world_;
    Inventory inventory_;
    Document document_;
    ByName<Off> off_;
    // These two are only searched, so the order of their addresses decides nothing.
    std::map<Types, Packing> packings_;
    std::map<std::vector<const Listing*>, std::size_t> tables_;
    // These three are about the entity that was packed last.
    std::vector<MergeValue> components_;
    Types types_;
    const Packing* latest_ = nullptr;
};

void require_stowable(const World& world, std::span<const Entity> entities) {
    for (const Entity entity : entities) {
        if (!world.alive(entity))
            fail({"stow(): entity ", to_string(entity), " is not alive. Check alive() first."});
        if (world.has<Stowed>(entity)) {
            fail({"stow(): entity ", to_string(entity),
                  " is already stowed. Unstow its parcel first, or leave it out."});
        }
    }
    if (const std::optional<Entity> twice = find_repeated_slot(entities))
        fail({"stow(): entity ", to_string(*twice), " is given twice. Give each entity once."});
}

}  // namespace

std::vector<std::byte> Stow::operator()(World& world, const Schema& schema,
                                        std::span<const Entity> entities) const {
    require_stowable(world, entities);
    Stowed mark;
    const MergeValue gained{type_info<Stowed>, &mark};
    Packer packer{world, catalog_of(schema)};
    std::vector<Exchange> exchanges;
    exchanges.reserve(entities.size());
    for (const Entity entity : entities) exchanges.push_back({entity, packer.pack(entity), {&gained, 1}});
    std::vector<std::byte> bytes = packer.finish();
    mark.hash = parcel_hash(bytes);
    FirstError thrown;
    if (const auto refusal = exchange_components(world, "stow()", exchanges, thrown))
        fail({"stow(): ", *refusal});
    // The bytes are now the only copy of the values, so a hook's exception must not unwind past them.
    throw_later(world, thrown);
    return bytes;
}

}  // namespace weft::detail::saving
