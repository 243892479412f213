#pragma once

// Read-only views of the links of one kind. They point to the world's store and copy nothing, so they stay up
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
        iterator(const detail::LinkStore& links, std::uint32_t target)
            : links_(&links),
              lock_(links.guard),
              position_(links.first_source(target)),
              left_(links.count_sources(target)) {}

        const detail::LinkStore* links_ = nullptr;
        detail::Lock lock_;
        std::uint32_t position_ = 0;
        std::uint32_t left_ = 0;
    };

    /// @private Use `sources`.
    Sources(const detail::LinkStore* links, Entity target) : links_(links), target_(target) {}

    /// How many there are. A dead target has none.
    [[nodiscard]] std::size_t size() const {
        const bool alive = links_ != nullptr && links_->slots.find(target_) != nullptr;
        return alive ? links_->count_sources(detail::slot_of(target_)) : 0;
    }
    /// Whether there are none.
    [[nodiscard]] bool empty() const { return size() == 0; }

    /// The first that was linked, or null. Unlike an iterator, it leaves the world free to change.
    [[nodiscard]] Entity front() const {
        if (empty()) return {};
        return links_->slots.entity_in(links_->source_at(links_->first_source(detail::slot_of(target_))));
    }

    /// A forward iterator that gives entities, at the first that was linked.
    [[nodiscard]] iterator begin() const {
        return empty() ? iterator{} : iterator{*links_, detail::slot_of(target_)};
    }
    /// The end of the sources.
    [[nodiscard]] iterator end() const { return {}; }

private:
    const detail::LinkStore* links_;
    Entity target_;
};

/// Reads the links of one kind, as a parameter of a system or from `World::links`. It is a view that stays up
/// to date and lasts as long as its world.
template <class Kind>
class Links {
public:
    /// @private Use `World::links`, or take it as a parameter of a system.
    explicit Links(const detail::LinkStore& links) : links_(&links) {}

    /// What the entity is linked to, or null.
    [[nodiscard]] Entity target(Entity source) const { return links_->target(source); }

    /// What is linked to the entity.
    [[nodiscard]] Sources sources(Entity target) const { return {links_, target}; }

    /// Calls `function` for each link whose target matches the first query and whose source matches the
    /// second, with what the first hands out for the target and then what the second hands out for the
    /// source. It goes tree by tree and level by level, so parents come before their children, and siblings
    /// come in order of linking. It is a loop of both queries.
    template <class... TargetTerms, class... SourceTerms, class F>
    void top_down(const Query<TargetTerms...>& targets, const Query<SourceTerms...>& sources,
                  F&& function) const {
        static_assert(link_traits<Kind>.acyclic,
                      "top_down() needs a link kind whose link_traits say acyclic.");
        detail::walk_down(*links_, detail::Selection{targets}, detail::Selection{sources}, function,
                          detail::FetchesOf<TargetTerms...>{}, detail::FetchesOf<SourceTerms...>{});
    }

private:
    friend const detail::LinkStore& detail::store_of<>(Links links);

    const detail::LinkStore* links_;
};

}  // namespace weft
