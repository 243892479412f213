// A copy and a move differ only in where their values come from: a copy rebuilds each from its description,
// and a move points at the original. `Transfer` then remaps the handles and hands all to one `merge`. The
// data of a link travels as a component of its source does, unless the link is cut.
//
// No original is written to until the move is sure to happen. Where remapping could fail, or a rule must see
// its result first, it is done on a duplicate.

#include <weft/save/prefab/transfer.hpp>

#include <algorithm>
#include <deque>
#include <limits>
#include <map>
#include <memory_resource>
#include <set>
#include <tuple>

#include <weft/query/stowed.hpp>
#include <weft/reflect/value.hpp>
#include <weft/save/prefab/private/blueprint.hpp>
#include <weft/save/prefab/private/group.hpp>
#include <weft/world/world.hpp>

namespace weft {
namespace detail::saving {

class Transfer {
public:
    Transfer(std::string_view call, const World& from, World& to, std::span<const Entity> entities,
             const TransferOptions& options)
        : call_(call), from_(from), to_(to), options_(options), group_(from, call) {
        group_.add(entities);
        group_.add_sources(options.bring_sources);
        for (const Entity entity : group_.entities()) {
            if (from.has<Stowed>(entity))
                fail({call, ": entity ", to_string(entity),
                      " is stowed, so its components are not here. Unstow it first."});
        }
        links_ = group_.links();
    }

    Result<Instance> copy(const Schema& schema) {
        Inventory inventory{catalog_of(schema)};
        Result<> copied;
        const auto carry_copy = [&](std::uint32_t owner, const Listing& listing, const void* value,
                                    std::size_t link) {
            const Result<void*> duplicate = rebuild(*listing.codec, value);
            if (duplicate)
                carry({owner, listing.type, &listing.codec->description(), nullptr, *duplicate, link});
            if (!duplicate && copied) copied = refusal_of(link, listing.name, duplicate.error());
        };
        group_.each_listed(schema, inventory,
                           [&](std::uint32_t owner, const Listing& listing, const void* value) {
                               carry_copy(owner, listing, value, no_link);
                           });
        // A link from outside stays with the original, so a copy cuts none.
        std::erase_if(links_, [&](const MergeLink& link) {
            const Listing* listing = catalog_of(schema).find(Category::link, *link.kind);
            const bool skipped = listing != nullptr ? listing->skipped : catalog_of(schema).skips(*link.kind);
            return skipped || !group_.index_of(link.source);
        });
        each_link_with_data([&](std::uint32_t source, std::size_t link) {
            if (const Listing* listing = catalog_of(schema).find(Category::link, *links_[link].kind))
                carry_copy(source, *listing, links_[link].value, link);
        });
        if (copied) copied = plan();
        for (const MergeLink& link : links_) {
            if (has_both_ends(link)) inventory.find(Category::link, *link.kind);
        }
        inventory.require_complete(call_);
        return copied ? finish(nullptr) : copied.error();
    }

    Result<Instance> move(Departure& departure) {
        for (std::uint32_t owner = 0; owner < group_.entities().size(); ++owner) {
            const Entity entity = group_.entities()[owner];
            for (const TypeId type : from_.components(entity)) {
                // The world is not const. Asking it for mutable access would mark the value as changed.
                void* original = const_cast<void*>(from_.try_get(entity, type));
                carry({owner, &info_of(type), description_for_move(entity, type), original, nullptr});
            }
        }
        each_link_with_data([&](std::uint32_t source, std::size_t index) {
            const MergeLink& link = links_[index];
            carry({source, link.kind, description_for_move(link.source, TypeId{link.kind}), link.value,
                   nullptr, index});
        });
        if (const Result<> planned = plan(); !planned) return planned.error();
        departure.entities = group_.entities();
        departure.last_call = [this] { remap_originals(); };
        return finish(&departure);
    }

private:
    static constexpr std::size_t no_link = std::numeric_limits<std::size_t>::max();

    /// One component, or the data of one link, on its way. The duplicate is what arrives, if there is one.
    struct Carried {
        std::uint32_t owner;
        const TypeInfo* type;
        /// Null if it is known to hold no handles.
        const Description* description;
        /// Null in a copy.
        void* original;
        void* duplicate;
        /// The index of its link in `links_`.
        std::size_t link = no_link;
        /// Whether it has handles that are still to be remapped.
        bool has_handles = false;

        [[nodiscard]] void* arriving() const { return duplicate != nullptr ? duplicate : original; }
    };

    /// A handle in a value that points outside the group.
    struct Outward {
        CutReference reference;
        std::size_t link;
    };

    /// Calls `visit(source, index)` for each link that carries data and may be kept.
    template <class Visit>
    void each_link_with_data(Visit visit) const {
        for (std::size_t index = 0; index < links_.size(); ++index) {
            const MergeLink& link = links_[index];
            if (!link.traits.data) continue;
            const std::optional<std::uint32_t> source = group_.index_of(link.source);
            if (source && (options_.outside || group_.index_of(link.target))) visit(*source, index);
        }
    }

    [[nodiscard]] const Description* description_for_move(Entity entity, TypeId type) const {
        if (info_of(type).describe) return &info_of(type).describe();
        if (type.size() == 0 || std::ranges::count(options_.without_handles, type) != 0) return nullptr;
        fail({call_, ": entity ", to_string(entity), " has ", type.name(),
              ", which has no description, so its handles cannot be found. ",
              info_of(type).defined != nullptr ? "Define it with fields" : "Describe it with WEFT_FIELDS",
              ", or list it in TransferOptions::without_handles."});
    }

    void carry(Carried carried) {
        const auto note = [&](Entity handle) {
            if (!handle) return;
            carried.has_handles = true;
            if (!group_.index_of(handle))
                outward_.push_back(
                    {{group_.entities()[carried.owner], TypeId{carried.type}, handle}, carried.link});
        };
        if (carried.description != nullptr)
            each_handle(ValueAccess::show(ConstValueView{*carried.description, carried.arriving()}), note);
        carried_.push_back(carried);
    }

    // Decides what each outside target becomes. The caller's function may spawn in `to`, so this comes before
    // the new handles are known.
    Result<> plan() {
        if (!options_.outside) return {};
        for (const Outward& outward : outward_) outside_.try_emplace(outward.reference.target);
        for (const MergeLink& link : links_) {
            if (!group_.index_of(link.target)) outside_.try_emplace(link.target);
        }
        for (auto& [target, replacement] : outside_) {
            const Result<Entity> answer = options_.outside(target);
            if (!answer)
                return Error{
                    join({call_, ": the reference to ", to_string(target), ": ", answer.error().message})};
            replacement = *answer;
        }
        return {};
    }

    [[nodiscard]] Entity replacement_of(Entity outsider) const {
        const auto entry = outside_.find(outsider);
        return entry != outside_.end() ? entry->second : Entity{};
    }

    [[nodiscard]] Entity new_handle(Entity old) const {
        const std::optional<std::uint32_t> index = group_.index_of(old);
        return index ? handles_[*index] : replacement_of(old);
    }

    [[nodiscard]] bool has_both_ends(const MergeLink& link) const {
        return group_.index_of(link.source) &&
               (group_.index_of(link.target) || to_.alive(replacement_of(link.target)));
    }

    // Two targets of one source may have the same replacement. A pair is linked once, so the first link
    // stays.
    void choose_links() {
        std::set<std::tuple<const TypeInfo*, Entity, Entity>> outward_pairs;
        kept_.reserve(links_.size());
        for (const MergeLink& link : links_) {
            bool kept = has_both_ends(link);
            if (kept && link.traits.many && !group_.index_of(link.target))
                kept = outward_pairs.emplace(link.kind, link.source, replacement_of(link.target)).second;
            kept_.push_back(kept);
        }
    }

    /// Whether a value arrives, given its `Carried::link`.
    [[nodiscard]] bool arrives(std::size_t link) const { return link == no_link || kept_[link]; }

    // A replacement that is not alive in `to` may be a handle that one of the new entities is about to get.
    void forget_replacements_among_new_handles() {
        std::vector<Entity> sorted = outside_.empty() ? std::vector<Entity>{} : handles_;
        std::ranges::sort(sorted);
        for (auto& [target, replacement] : outside_) {
            if (std::ranges::binary_search(sorted, replacement)) replacement = {};
        }
    }

    Result<Instance> finish(Departure* departure) {
        handles_ = upcoming_handles(to_, group_.entities().size(), call_);
        forget_replacements_among_new_handles();
        choose_links();
        std::erase_if(carried_, [&](const Carried& carried) { return !arrives(carried.link); });
        // A hook may throw, but nothing else may fail after the merge. So the result is complete before it.
        auto blueprint = std::make_shared<Blueprint>();
        Instance instance{Prefab{blueprint}, handles_};
        instance.cut_ = list_cuts();

        std::vector<MergeValue> values;
        values.reserve(carried_.size());
        std::vector<std::span<const MergeValue>> entities(handles_.size());
        for (Carried& carried : carried_) {
            const Result<std::size_t> dropped = remap_duplicate(carried);
            if (!dropped) return refusal_of(carried.link, carried.type->name, dropped.error());
            instance.dropped_.insert(instance.dropped_.end(), *dropped,
                                     {group_.entities()[carried.owner], TypeId{carried.type}});
            if (carried.link != no_link) {
                links_[carried.link].value = carried.arriving();
                continue;
            }
            values.push_back({carried.type, carried.arriving(), group_.is_off(carried.owner, *carried.type)});
            entities[carried.owner] = std::span{values}.last(entities[carried.owner].size() + 1);
        }
        std::ranges::sort(instance.dropped_, {}, [&](const DroppedEntry& entry) {
            return std::pair{*group_.index_of(entry.holder), entry.type.name()};
        });
        std::vector<MergeLink> links;
        for (std::size_t index = 0; index < links_.size(); ++index) {
            const auto& [kind, its_traits, source, target, value] = links_[index];
            if (kept_[index])
                links.push_back({kind, its_traits, new_handle(source), new_handle(target), value});
        }
        if (const auto refusal = merge(to_, entities, links, departure))
            return Error{join({call_, ": ", *refusal})};
        blueprint->originals = group_.take_indices();
        return instance;
    }

    [[nodiscard]] std::vector<CutReference> list_cuts() const {
        std::vector<CutReference> cuts;
        for (const auto& [reference, link] : outward_) {
            if (arrives(link) && !replacement_of(reference.target)) cuts.push_back(reference);
        }
        for (std::size_t index = 0; index < links_.size(); ++index) {
            const MergeLink& link = links_[index];
            if (!kept_[index]) cuts.push_back({link.source, TypeId{link.kind}, link.target, true});
        }
        std::ranges::sort(cuts, {}, [](const CutReference& cut) {
            return std::tuple{cut.holder, cut.target, cut.is_link, cut.type.name()};
        });
        return cuts;
    }

    // Returns how many entries were dropped.
    Result<std::size_t> remap_duplicate(Carried& carried) {
        if (!carried.has_handles) return 0;
        const TypeInfo& type = *carried.type;
        if (carried.duplicate == nullptr) {
            if (handles_change_in_place(*carried.description) && !has_rules(to_, type)) return 0;
            const Result<void*> duplicate = duplicate_of(carried);
            if (!duplicate) return duplicate.error();
            carried.duplicate = *duplicate;
        }
        // A value that was rebuilt for a move is only a stand-in, since it lacks any undescribed members.
        carried.has_handles = carried.original != nullptr && !type.traits.copyable;
        return remap({*carried.description, carried.duplicate});
    }

    // This can fail only for a value that has a stand-in, which then arrives in its place.
    void remap_originals() {
        FirstError error;
        for (const Carried& carried : carried_) {
            if (!carried.has_handles) continue;
            error.attempt([&] {
                remap({*carried.description, carried.original}).value();
                if (carried.duplicate == nullptr) return;
                destroy_values(*carried.type, carried.duplicate, 1);
                move_values(*carried.type, carried.duplicate, carried.original, 1);
            });
        }
        error.rethrow();
    }

    [[nodiscard]] Result<std::size_t> remap(const ValueView& value) {
        const auto change = [](void* self, Entity& handle) {
            handle = static_cast<Transfer*>(self)->new_handle(handle);
        };
        return try_visit_handles(value, {this, change});
    }

    Result<void*> duplicate_of(const Carried& carried) {
        const TypeInfo& type = *carried.type;
        if (type.traits.copyable) {
            Values& copy = duplicates_.emplace_back(arena_);
            copy.assign(type, carried.original, 1);
            return copy.data();
        }
        if (!type.has_default()) {
            fail({call_, ": the handles in ", type.name,
                  " must be tried out on a second value first, and it can be ",
                  "neither copied nor default-constructed. Give it a default constructor."});
        }
        return rebuild(codecs_.try_emplace(&type, type, *carried.description).first->second,
                       carried.original);
    }

    // Makes the value that saving and loading this one would.
    Result<void*> rebuild(const Codec& codec, const void* value) {
        bytes_.clear();
        ByteWriter out{bytes_};
        codec.encode(value, out);
        Values& rebuilt = duplicates_.emplace_back(arena_, &codec.type());
        rebuilt.reserve(1);
        Budget unlimited{std::numeric_limits<std::size_t>::max()};
        Decoding from{ByteReader{bytes_}, unlimited};
        if (!codec.decode(from, 1, rebuilt)) return Error{std::move(from.error)};
        return value_at(rebuilt, 0);
    }

    [[nodiscard]] Error refusal_of(std::size_t link, std::string_view type, const Error& cause) const {
        return Error{join(
            {call_, link == no_link ? ": component " : ": link ", in_quotes(type), ": ", cause.message})};
    }

    std::string_view call_;
    const World& from_;
    World& to_;
    const TransferOptions& options_;
    Group group_;
    /// The components in the order of their owners, and then the data of links.
    std::vector<Carried> carried_;
    // These three hold the handles of `from_`.
    std::vector<MergeLink> links_;
    /// The handles that point outside the group, whether or not they will be cut.
    std::vector<Outward> outward_;
    std::map<Entity, Entity> outside_;
    /// Whether each of `links_` is made again.
    std::vector<bool> kept_;
    /// The new entities.
    std::vector<Entity> handles_;

    std::pmr::monotonic_buffer_resource arena_{std::pmr::new_delete_resource()};
    std::deque<Values> duplicates_;
    std::map<const TypeInfo*, Codec> codecs_;
    std::vector<std::byte> bytes_;
};

Result<Instance> MoveEntities::operator()(World& from, World& to, std::span<const Entity> entities,
                                          const TransferOptions& options) const {
    constexpr std::string_view call = "move_entities()";
    if (&from == &to)
        fail({call, " was given the same world twice. The entities are there already, so skip the call."});
    Departure departure{from, call};
    return Transfer{call, from, to, entities, options}.move(departure);
}

}  // namespace detail::saving

Result<Instance> copy_entities(const World& from, World& to, const Schema& schema,
                               std::span<const Entity> entities) {
    return copy_entities(from, to, schema, entities, {});
}

Result<Instance> copy_entities(const World& from, World& to, const Schema& schema,
                               std::span<const Entity> entities, const TransferOptions& options) {
    return detail::saving::Transfer{"copy_entities()", from, to, entities, options}.copy(schema);
}

}  // namespace weft
