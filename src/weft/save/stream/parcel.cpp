// Reads a parcel with the parser and the loader of binary saves, and gives its values back to a world. All
// decoding and migrating is done by the read, so the world's thread only checks hashes and moves values.

#include <weft/save/stream/parcel.hpp>

#include <algorithm>

#include <weft/base/detail/radix_sort.hpp>
#include <weft/save/binary/private/binary.hpp>
#include <weft/save/stream/private/contents.hpp>
#include <weft/seams/detail/exchange.hpp>
#include <weft/world/world.hpp>

namespace weft {
namespace detail::saving {
namespace {

bool list_entities(const Document& document, LoadContext& context, std::vector<Entity>& entities) {
    const std::size_t count = count_entities(document);
    if (count > std::min(context.limits.max_entities, Slots::limit))
        return context.refuse(too_many_entities(context.limits));
    // Each handle is kept here and in its table, and is sorted to find repeats.
    if (!context.afford(count, 2 * sizeof(Entity) + 2 * sizeof(SortEntry))) return false;
    entities.reserve(count);
    for (const SavedTable& table : document.tables) {
        for (std::size_t row = 0; row < table.entities.size(); ++row) {
            if (generation_of(entities.emplace_back(table.entities[row])) == 0)
                return context.refuse("an entity's handle is null, or of generation 0.");
        }
    }
    const std::optional<Entity> twice = find_repeated_slot(entities);
    return !twice ||
           context.refuse(join({"entity slot ", std::to_string(slot_of(*twice)), " is used twice."}));
}

bool read_contents(Bytes bytes, LoadContext& context, ParcelContents& contents) {
    const Result<Document> document = read_binary(bytes, context.limits, context.budget, FileKind::parcel);
    if (!document) return context.refuse(document.error().message);
    contents.hash = parcel_hash(bytes);
    for (const auto& [key, type] : document->types) {
        if (const Listing* listing = context.catalog.find(type.category, type.name))
            contents.types.push_back(listing->owner);
    }
    return list_entities(*document, context, contents.entities) &&
           decode_tables(*document, context, contents.state);
}

/// A parcel lists the entities of each type's switches by slot, and has one entity for a slot.
bool returns_off(const FlatState& state, const TypeInfo& type, Entity entity) {
    if (!type.traits.switchable) return false;
    for (const FlatSwitches& off : state.switches) {
        if (off.type == &type)
            return std::ranges::binary_search(off.entities.as<const Entity>(), slot_of(entity), {}, slot_of);
    }
    return false;
}

Error stale_parcel(Entity entity, bool is_stowed) {
    return Error{join({"unstow(): the parcel is stale, since entity ", to_string(entity),
                       is_stowed ? " waits for another. Read the parcel whose hash() is in its Stowed."
                                 : " is not stowed. The parcel has returned already, or the world was "
                                   "rewound or loaded to a time when it was not away."})};
}

}  // namespace

std::uint64_t parcel_hash(Bytes parcel) {
    return number_in(parcel.last(checksum_size));
}

std::optional<Entity> find_repeated_slot(std::span<const Entity> entities) {
    std::vector<SortEntry> slots;
    slots.reserve(entities.size());
    for (const Entity entity : entities)
        slots.push_back({slot_of(entity), static_cast<std::uint32_t>(slots.size())});
    std::vector<SortEntry> spare;
    sort_by_key(slots, spare);
    const auto first = std::ranges::adjacent_find(slots, {}, &SortEntry::key);
    if (first == slots.end()) return std::nullopt;
    return entities[first[1].index];
}

Result<> Unstow::operator()(World& world, Parcel&& parcel) const {
    if (!parcel.contents_)
        fail({"unstow(): the parcel is spent, since it was unstowed or moved from. Read its bytes again."});
    const ParcelContents& contents = *parcel.contents_;

    // The exchanges point into `values`, which therefore must not grow once it has begun to fill.
    std::vector<MergeValue> values;
    std::size_t total = 0;
    for (const FlatTable& table : contents.state.tables)
        total += table.entities.size() * table.columns.size();
    values.reserve(total);
    std::vector<Exchange> exchanges;
    exchanges.reserve(contents.entities.size());
    for (const FlatTable& table : contents.state.tables) {
        for (std::size_t row = 0; row < table.entities.size(); ++row) {
            const Entity entity = table.entities.as<const Entity>()[row];
            if (!world.alive(entity)) continue;
            const Stowed* mark = world.try_get<Stowed>(entity);
            if (mark == nullptr || mark->hash != contents.hash) return stale_parcel(entity, mark != nullptr);
            for (const FlatColumn& column : table.columns) {
                const TypeInfo& type = *column.values.type();
                values.push_back(
                    {&type, value_at(column.values, row), returns_off(contents.state, type, entity)});
            }
            exchanges.push_back(
                {entity, pack_of<Stowed>.types, std::span{values}.last(table.columns.size())});
        }
    }

    // The parcel is spent from here on, so that neither a hook nor whoever catches a hook's exception can use
    // its moved-from values. It gets them back if the exchange does not happen.
    std::unique_ptr<ParcelContents> taken = std::move(parcel.contents_);
    const Finally give_back{[&] { parcel.contents_ = std::move(taken); }};
    FirstError thrown;
    if (const auto refusal = exchange_components(world, "unstow()", exchanges, thrown))
        return Error{join({"unstow(): ", *refusal})};
    taken.reset();
    thrown.rethrow();
    return {};
}

}  // namespace detail::saving

Parcel::Parcel(std::unique_ptr<detail::saving::ParcelContents> contents) : contents_(std::move(contents)) {}
Parcel::Parcel(Parcel&& other) noexcept = default;
Parcel& Parcel::operator=(Parcel&& other) noexcept = default;
Parcel::~Parcel() = default;

std::uint64_t Parcel::hash() const {
    return contents_ ? contents_->hash : 0;
}

std::span<const Entity> Parcel::entities() const {
    if (!contents_) return {};
    return contents_->entities;
}

Result<Parcel> read_parcel(const Schema& schema, std::span<const std::byte> bytes,
                           const LoadOptions& options) {
    detail::saving::LoadContext context{detail::saving::catalog_of(schema), options};
    auto contents = std::make_unique<detail::saving::ParcelContents>();
    if (const Result<> read = context.finish(detail::saving::read_contents(bytes, context, *contents)); !read)
        return read.error();
    return Parcel{std::move(contents)};
}

}  // namespace weft
