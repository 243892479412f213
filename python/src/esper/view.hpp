#pragma once

// The list that one of esper's `get_components` calls returns. esper builds each such list anew after any
// change. A view keeps its rows in order of id, and builds only those that changed.

#include <cstdint>
#include <vector>

#include "keeper.hpp"

namespace weft::python {

/// The component that gives an entity its esper id.
struct EsperId {
    std::int64_t number;
};

class EsperView {
public:
    /// With `bare`, a row has the one component itself in place of a tuple.
    EsperView(World& world, Keeper& keeper, std::vector<TypeId> types, bool bare);

    /// The same list for as long as nothing in it changes.
    [[nodiscard]] nb::object list();
    /// Notes that the entity may have begun to match.
    void consider(std::int64_t id, Entity entity);
    /// Drops the entity's row, if it has one. That is done at once, so that its components can be freed.
    void forget(std::int64_t id, Entity entity);
    /// Drops all rows, until the list is next asked for.
    void reset();
    void show(Visit& visit) const;

private:
    struct Row {
        std::int64_t id;
        /// Null for one that was dropped.
        nb::object item;
    };
    struct Candidate {
        std::int64_t id;
        Entity entity;
    };

    [[nodiscard]] nb::object make_item(const Candidate& candidate) const;
    void take_candidates();
    void drop(nb::object& object);

    World& world_;
    Keeper& keeper_;
    std::vector<TypeId> types_;
    UntypedQuery query_;
    bool bare_;
    bool follows_changes_ = false;
    std::vector<Row> rows_;
    std::vector<Candidate> candidates_;
    nb::object list_;
};

}  // namespace weft::python
