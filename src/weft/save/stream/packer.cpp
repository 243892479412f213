// The sending end of a packer, which also checks that no link or handle would be cut.

#include <weft/save/stream/packer.hpp>

#include <xxhash.h>

#include <weft/query/stowed.hpp>
#include <weft/save/stream/private/unpacker.hpp>
#include <weft/seams/detail/exchange.hpp>

namespace weft {
namespace detail::saving {
namespace {

/// The links that have an end among the entities, by the rank of their kind.
std::vector<MergeLink> links_around(const World& world, std::span<const Entity> entities, const Roll& roll) {
    std::vector<MergeLink> links;
    for (const TypeId kind : world.link_kinds())
        list_links(world, info_of(kind), entities, [&](Entity entity) { return roll.has(entity); }, links);
    return links;
}

Result<> find_cut_link(std::span<const MergeLink> links, const Roll& roll) {
    for (const MergeLink& link : links) {
        if (roll.has(link.source) && roll.has(link.target)) continue;
        return Error{join({"the link ", link.kind->name, " from entity ", to_string(link.source), " to ",
                           to_string(link.target), " would be cut."})};
    }
    return {};
}

/// Fails if the value has a handle for which `is_cut` holds.
template <class IsCut>
Result<> find_cut_handle(const Listing& listing, Entity holder, const void* value, IsCut is_cut) {
    Entity cut;
    each_handle(ValueAccess::show(ConstValueView{listing.codec->description(), value}), [&](Entity handle) {
        if (!cut && is_cut(handle)) cut = handle;
    });
    if (!cut) return {};
    return Error{join({"the handle to entity ", to_string(cut), " in the ", listing.type->name, " of entity ",
                       to_string(holder), " would be cut."})};
}

}  // namespace

class Packing {
public:
    Packing(const Schema& schema, const LoadLimits& limits) : types_(schema), unpacker_(types_, limits) {}

    [[nodiscard]] const PackedTypes& types() const { return types_; }
    [[nodiscard]] Unpacker& unpacker() { return unpacker_; }

    Result<std::vector<std::byte>> pack(const World& from, std::span<const Entity> entities) {
        constexpr std::string_view call = "Packer::pack()";
        const Roll roll{entities};
        roll.require_usable(from, call);
        const auto is_cut = [&](Entity handle) { return from.alive(handle) && !roll.has(handle); };
        std::vector<MergeLink> links = links_around(from, entities, roll);
        if (const Result<> whole = find_cut_link(links, roll); !whole) return whole.error();

        std::vector<std::byte> bytes;
        ByteWriter out{bytes};
        out.count(0);
        out.count(entities.size());
        for (const Entity entity : types_.hold_handles ? entities : entities.first(0))
            out.number(entity.bits(), handle_size);
        for (const Entity entity : entities) {
            if (from.has<Stowed>(entity))
                fail({call, ": entity ", to_string(entity), " is stowed. Unstow it first."});
            list_components(from, entity, present_);
            for (const MergeValue& value : present_) {
                const PackedType* type = types_.find(Category::component, *value.type, call);
                if (type == nullptr) continue;
                if (type->holds_handles) {
                    const Result<> whole = find_cut_handle(*type->listing, entity, value.value, is_cut);
                    if (!whole) return whole.error();
                }
                write_value(from, entity, *type, value.value, value.off, out);
            }
            out.count(0);
        }
        for (const MergeLink& link : links) {
            const PackedType* kind = types_.find(Category::link, *link.kind, call);
            if (kind == nullptr) continue;
            if (kind->holds_handles) {
                const Result<> whole = find_cut_handle(*kind->listing, link.source, link.value, is_cut);
                if (!whole) return whole.error();
            }
            out.count(types_.number_of(*kind));
            out.count(*roll.place_of(link.source));
            out.count(*roll.place_of(link.target));
            if (link.traits.data && link.kind->size != 0) kind->listing->codec->encode(link.value, out);
        }
        return bytes;
    }

    std::vector<std::byte> pack_copies(const World& from, std::span<const Entity> entities,
                                       std::span<const TypeId> types) {
        constexpr std::string_view call = "Packer::pack_copies()";
        followed_.clear();
        std::size_t usual_size = 1;
        for (const TypeId type : types) {
            const PackedType* listed = types_.find(Category::component, info_of(type), call);
            if (listed == nullptr)
                fail({call, ": ", type.name(), " is skipped or transient, so it cannot be copied."});
            if (std::ranges::count(followed_, listed) == 0) followed_.push_back(listed);
            usual_size += type.size() + 3;
        }
        std::vector<std::byte> bytes;
        bytes.reserve(entities.size() * usual_size + 32);
        ByteWriter out{bytes};
        out.count(followed_.size());
        for (const PackedType* type : followed_) out.count(types_.number_of(*type));
        out.count(entities.size());
        for (const Entity entity : entities) {
            if (!from.alive(entity)) fail({call, ": entity ", to_string(entity), " is dead. Leave it out."});
        }
        for (const Entity entity : entities) {
            for (const PackedType* type : followed_) {
                const TypeId id{type->listing->type};
                const void* value = from.try_get(entity, id);
                if (value == nullptr) continue;
                const bool off = type->listing->type->traits.switchable && !from.is_on(entity, id);
                write_value(from, entity, *type, value, off, out);
            }
            out.count(0);
        }
        return bytes;
    }

    Result<> remove(World& from, std::span<const Entity> entities, std::string_view call, bool cuts_handles) {
        const Relocation relocation{from, call};
        if (entities.empty()) return {};
        const Roll roll{entities};
        roll.require_usable(from, call);
        if (Result<> whole = find_cut_link(links_around(from, entities, roll), roll); !whole) return whole;
        if (Result<> whole = cuts_handles || !types_.hold_handles ? Result<>{} : find_handle_to(from, roll);
            !whole)
            return whole;
        relocation.remove(entities);
        return {};
    }

    std::uint64_t hash(const World& world, Entity entity) {
        if (!world.alive(entity)) return 0;
        list_components(world, entity, present_);
        std::uint64_t sum = 0;
        for (const MergeValue& value : present_) {
            const PackedType* type = types_.find(Category::component, *value.type, "Packer::hash()");
            if (type == nullptr) continue;
            Bytes bytes{static_cast<const std::byte*>(value.value), value.type->size};
            if (!bytes.empty() && !type->listing->codec->verbatim()) {
                encoded_.clear();
                ByteWriter out{encoded_};
                type->listing->codec->encode(value.value, out);
                bytes = encoded_;
            }
            // The components come in an order that is not state, which a sum does not show.
            sum += XXH3_64bits_withSeed(bytes.data(), bytes.size(),
                                        types_.number_of(*type) * 2 + (value.off ? 1 : 0));
        }
        return sum | 1U;
    }

private:
    void write_value(const World& from, Entity entity, const PackedType& type, const void* value, bool off,
                     ByteWriter& out) const {
        const TypeInfo& info = *type.listing->type;
        out.count(types_.number_of(type) * 2 + (off ? 1 : 0));
        if (info.traits.tracked) {
            const ChangeAge age = change_age(from, entity, info);
            out.count(age.added);
            out.count(age.changed);
        }
        if (info.size != 0) type.listing->codec->encode(value, out);
    }

    /// Fails if an entity that stays has a handle to one on the roll, in a component or the data of a link.
    Result<> find_handle_to(World& world, const Roll& roll) const {
        const std::vector<TypeId> known = world.component_types();
        const std::vector<TypeId> kinds = world.link_kinds();
        std::vector<TypeTerm> terms{{TypeId{}}};
        for (const TypeId type : known) {
            if (type.traits().hides) terms.emplace_back(type, TypeTerm::optional_read);
        }
        Result<> whole;
        for (const PackedType& type : types_.all) {
            const TypeId id{type.listing->type};
            const bool is_link = type.listing->category == Category::link;
            if (!type.holds_handles || std::ranges::count(is_link ? kinds : known, id) == 0) continue;
            const auto check = [&](Entity holder, const void* value) {
                if (whole && value != nullptr && !roll.has(holder))
                    whole =
                        find_cut_handle(*type.listing, holder, value, [&](Entity e) { return roll.has(e); });
            };
            // A value that is switched off matches no term that needs it, and still holds its handles.
            const bool everyone = is_link || id.traits().switchable || id.traits().hides;
            terms[0] = {id, TypeTerm::with};
            const auto asked = std::span{terms}.subspan(everyone ? 1 : 0);
            world.query(asked, {.include_disabled = true}).each([&](Entity holder, std::span<void* const>) {
                if (!is_link) return check(holder, world.try_get(holder, id));
                for (const Entity target : world.targets(holder, id))
                    check(holder, std::as_const(world).link_data(holder, target, id));
            });
        }
        return whole;
    }

    PackedTypes types_;
    Unpacker unpacker_;
    // The rest is working memory.
    std::vector<MergeValue> present_;
    std::vector<std::byte> encoded_;
    std::vector<const PackedType*> followed_;
};

}  // namespace detail::saving

Packer::Packer(const Schema& schema, const LoadLimits& limits)
    : packing_(std::make_unique<detail::saving::Packing>(schema, limits)) {}

Packer::~Packer() = default;

std::vector<TypeId> Packer::component_types() const {
    std::vector<TypeId> types;
    for (const detail::saving::PackedType& type : packing_->types().all) {
        if (type.listing->category == detail::saving::Category::component)
            types.emplace_back(type.listing->type);
    }
    return types;
}

Result<std::vector<std::byte>> Packer::pack(const World& from, std::span<const Entity> entities) {
    return packing_->pack(from, entities);
}

Result<> Packer::remove(World& from, std::span<const Entity> entities) {
    return packing_->remove(from, entities, "Packer::remove()", false);
}

Result<std::vector<Entity>> Packer::unpack(World& to, std::span<const std::byte> bytes) {
    return packing_->unpacker().unpack(to, bytes);
}

std::vector<std::byte> Packer::pack_copies(const World& from, std::span<const Entity> entities,
                                           std::span<const TypeId> types) {
    return packing_->pack_copies(from, entities, types);
}

Result<> Packer::unpack_copies(World& to, std::span<const std::byte> bytes, std::span<Entity> copies,
                               std::span<const UntypedValue> arrays) {
    return packing_->unpacker().unpack_copies(to, bytes, copies, arrays);
}

Result<> Packer::remove_copies(World& from, std::span<const Entity> copies) {
    return packing_->remove(from, copies, "Packer::remove_copies()", true);
}

std::uint64_t Packer::hash(const World& world, Entity entity) {
    return packing_->hash(world, entity);
}

}  // namespace weft
