#pragma once

// What the link terms of a query mean, for one entity at a time. The filters of a term are a query of their
// own, which tests the far end. Nothing here is cached, so any number of threads may ask.

#include <cstdint>
#include <span>

#include <weft/query/detail/matches.hpp>

namespace weft::detail {

/// The value of a living entity as queries see it: there is none if it is switched off.
WEFT_INLINE Location locate_if_on(const Store& store, Entity entity, const Slot& slot) {
    const Location location = store.locate(entity, slot);
    return location.is_on() ? location : Location{};
}

/// A `Via` or `Inherited` term.
struct FarTerm {
    /// The value for the entity in that slot, or null if the entity does not match.
    [[nodiscard]] const void* value_for(std::uint32_t slot) const {
        return value_from(inherits ? slot : links->target_of(slot));
    }
    /// The value that a search finds if it starts in that slot, which may be `none`.
    [[nodiscard]] const void* value_from(std::uint32_t slot) const;

    const LinkStore* links;
    const Store* store;
    TargetCache* targets;
    std::uint32_t position;
    bool inherits;
    /// The store of `Stowed`, if any table has the type.
    const Store* stowed = nullptr;
};

/// The link terms of one query.
class LinkTerms {
public:
    /// `terms` are all of the query's, filters included.
    LinkTerms(QueryCache& cache, std::span<const Term> terms);

    /// Takes in the tables that were ranked since the last call.
    void catch_up();
    /// Whether all of them hold for the living entity in that slot.
    [[nodiscard]] bool hold_for(std::uint32_t slot) const;

    /// In order of position.
    [[nodiscard]] std::span<const FarTerm> far_terms() const { return view(far_terms_); }

private:
    /// A `Linked`, `Unlinked` or `LinkedFrom` term.
    struct Filter {
        const LinkStore* links;
        TermKind kind;
        /// What the far end must match, or null if any will do.
        Matches* far_end;
    };

    [[nodiscard]] static bool holds(const Filter& filter, std::uint32_t slot);

    const Storage& storage_;
    Vector<Filter> filters_;
    Vector<FarTerm> far_terms_;
};

}  // namespace weft::detail
