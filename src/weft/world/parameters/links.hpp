#pragma once

// Views of the links of one kind. They point to the world's store and copy nothing, so they stay up
// to date. A loop over them locks the world, as a loop over a query does.

#include <cstddef>
#include <iterator>

#include <weft/storage/links/detail/link_store.hpp>
#include <weft/world/parameters/detail/top_down.hpp>

namespace weft {

template <class Kind>
class Links;

namespace detail {
template <class Kind>
const LinkStore& store_of(Links<Kind> links);
}

/// The entities that are linked to one target, in order of linking. It is a view, and stays up to date.
/// While a loop over it runs, structural changes to the world are errors.
class Sources {
public:
    /// @private
    class iterator {
    public:
        using iterator_category = std::forward_iterator_tag;
        using value_type = Entity;
        using difference_type = std::ptrdiff_t;
        using pointer = void;
        using reference = Entity;

        iterator() = default;

        Entity operator*() const { return links_->slots.entity_in(links_->source_at(position_)); }
        iterator& operator++() {
            position_ = links_->next_source(position_);
            if (--left_ == 0) lock_.release();
            return *this;
        }
        iterator operator++(int) {
            iterator before = *this;
            ++*this;
            return before;
        }
        bool operator==(const iterator& other) const { return left_ == other.left_; }

    private:
        friend Sources;
        iterator(const detail::LinkStore& links, std::uint32_t first, std::size_t count)
            : links_(&links),
              lock_(links.guard),
              position_(first),
              left_(static_cast<std::uint32_t>(count)) {}

        const detail::LinkStore* links_ = nullptr;
        detail::Lock lock_;
        std::uint32_t position_ = 0;
        std::uint32_t left_ = 0;
    };

    /// @private Use `sources`.
    Sources(const detail::LinkStore* links, Entity target) : links_(links), entity_(target) {}
    /// @private Use `targets`.
    [[nodiscard]] static Sources of_source(const detail::LinkStore* links, Entity source) {
        Sources targets{links, source};
        targets.outgoing_ = true;
        return targets;
    }

    /// How many there are. A dead entity has none.
    [[nodiscard]] std::size_t size() const {
        if (links_ == nullptr || links_->slots.find(entity_) == nullptr) return 0;
        const std::uint32_t slot = detail::slot_of(entity_);
        return outgoing_ ? links_->count_targets(slot) : links_->count_sources(slot);
    }
    /// Whether there are none.
    [[nodiscard]] bool empty() const { return size() == 0; }

    /// The first that was linked, or null. Unlike an iterator, it leaves the world free to change.
    [[nodiscard]] Entity front() const {
        return empty() ? Entity{} : links_->slots.entity_in(links_->source_at(first()));
    }

    /// A forward iterator that gives entities, at the first that was linked.
    [[nodiscard]] iterator begin() const { return empty() ? iterator{} : iterator{*links_, first(), size()}; }
    /// The end of the entities.
    [[nodiscard]] iterator end() const { return {}; }

private:
    // A ring of targets is walked as one of sources is. So is a lone target, given its slot as the position.
    [[nodiscard]] std::uint32_t first() const {
        const std::uint32_t slot = detail::slot_of(entity_);
        if (!outgoing_) return links_->first_source(slot);
        return links_->kind.traits.many ? links_->first_target(slot) : links_->target_of(slot);
    }

    const detail::LinkStore* links_;
    Entity entity_;
    bool outgoing_ = false;
};

/// The entities that one source is linked to, in order of linking. It is the same kind of view as `Sources`.
using Targets = Sources;

/// Reads the links of one kind, as a parameter of a system or from `World::links`. It is a view that stays up
/// to date and lasts as long as its world.
template <class Kind>
class Links {
public:
    /// @private Use `World::links`, or take it as a parameter of a system.
    explicit Links(const detail::LinkStore& links) : links_(&links) {}

    /// What the entity is linked to, or null. The kind must not be `many`.
    [[nodiscard]] Entity target(Entity source) const {
        detail::require_one_target<Kind>();
        return links_->target(source);
    }

    /// All that the entity is linked to.
    [[nodiscard]] Targets targets(Entity source) const { return Targets::of_source(links_, source); }

    /// Whether both are alive, and `source` is linked to `target`.
    [[nodiscard]] bool linked(Entity source, Entity target) const {
        return links_->find(source, target) != detail::none;
    }

    /// What is linked to the entity.
    [[nodiscard]] Sources sources(Entity target) const { return {links_, target}; }

    /// Calls `function` for each link whose target matches the first query and whose source matches the
    /// second, with what the first hands out for the target and then what the second hands out for the
    /// source. It goes tree by tree and level by level, so parents come before their children, and siblings
    /// come in order of linking. It is a loop of both queries.
    template <class... TargetTerms, class... SourceTerms, class F>
    void top_down(const Query<TargetTerms...>& targets, const Query<SourceTerms...>& sources,
                  F&& function) const {
        detail::require_one_target<Kind>();
        static_assert(link_traits<Kind>.acyclic || link_traits<Kind>.many,
                      "top_down() needs a link kind whose link_traits say acyclic.");
        detail::walk_down(*links_, detail::Selection{targets}, detail::Selection{sources}, function,
                          detail::FetchesOf<TargetTerms...>{}, detail::FetchesOf<SourceTerms...>{});
    }

private:
    friend const detail::LinkStore& detail::store_of<>(Links links);
    template <class>
    friend class LinkData;

    const detail::LinkStore* links_;
};

/// The links of one kind with their data, as a parameter of a system or hook. `LinkData<const Kind>` only
/// reads. Systems that take it are ordered as for a component of that type.
///
/// @code
/// void add_interest(weft::Entity debtor, weft::With<Person>, weft::LinkData<Owes> debts) {
///     debts.each_target(debtor, [](weft::Entity, Owes& owes) { owes.gold += 1; });
/// }
/// @endcode
template <class Kind>
class LinkData : public Links<std::remove_const_t<Kind>> {
public:
    /// @private Take it as a parameter of a system.
    explicit LinkData(const detail::LinkStore& links) : Links<std::remove_const_t<Kind>>(links) {
        detail::require_link_data<Kind>();
    }

    /// The data of the link, or null if there is no such link.
    [[nodiscard]] detail::Accessed<Kind>* try_get(Entity source, Entity target) const {
        return static_cast<Kind*>(store().find_data(source, target));
    }

    /// Calls `function(Entity target, Kind& data)` for each link from the source, in order of linking.
    template <class F>
    void each_target(Entity source, F function) const {
        for (const Entity target : this->targets(source)) function(target, data(source, target));
    }

    /// Calls `function(Entity source, Kind& data)` for each link to the target, in order of linking.
    template <class F>
    void each_source(Entity target, F function) const {
        for (const Entity source : this->sources(target)) function(source, data(source, target));
    }

private:
    /// The store, for handing out data.
    [[nodiscard]] const detail::LinkStore& store() const {
        if constexpr (detail::is_writable<Kind>) this->links_->written.mark(0);
        return *this->links_;
    }
    [[nodiscard]] detail::Accessed<Kind>& data(Entity source, Entity target) const {
        return *static_cast<Kind*>(
            store().data(store().find(detail::slot_of(source), detail::slot_of(target))));
    }
};

}  // namespace weft
