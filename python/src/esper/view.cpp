// A program may change the list that it is given, or go on looping over it while entities change. So each
// list is a copy of the rows, which is never touched again.

#include "esper/view.hpp"

#include <algorithm>

namespace weft::python {
namespace {

// A view that has this many more candidates than rows is not being asked for, and stops collecting them.
constexpr std::size_t spare_candidates = 1024;

UntypedQuery query_for(World& world, const std::vector<TypeId>& types) {
    std::vector<TypeTerm> terms{{type_id<EsperId>(), TypeTerm::read}};
    for (const TypeId type : types) terms.emplace_back(type, TypeTerm::with);
    return world.query(terms);
}

}  // namespace

EsperView::EsperView(World& world, Keeper& keeper, std::vector<TypeId> types, bool bare)
    : world_(world),
      keeper_(keeper),
      types_(std::move(types)),
      query_(query_for(world, types_)),
      bare_(bare) {}

nb::object EsperView::list() {
    if (list_.is_valid()) return list_;
    const NoCollection pause;
    if (!follows_changes_) {
        candidates_.clear();
        query_.each([&](Entity entity, std::span<void* const> values) {
            candidates_.push_back({static_cast<const EsperId*>(values[0])->number, entity});
        });
    }
    take_candidates();
    list_ = checked(PyList_New(static_cast<Py_ssize_t>(rows_.size())));
    Py_ssize_t index = 0;
    for (const Row& row : rows_) PyList_SET_ITEM(list_.ptr(), index++, row.item.inc_ref().ptr());
    return list_;
}

nb::object EsperView::make_item(const Candidate& candidate) const {
    const auto component = [&](TypeId type) { return object_at(world_.try_get(candidate.entity, type)); };
    if (bare_) return nb::make_tuple(candidate.id, component(types_[0]));
    const nb::object components = checked(PyTuple_New(static_cast<Py_ssize_t>(types_.size())));
    Py_ssize_t index = 0;
    for (const TypeId type : types_)
        PyTuple_SET_ITEM(components.ptr(), index++, component(type).inc_ref().ptr());
    return nb::make_tuple(candidate.id, components);
}

void EsperView::take_candidates() {
    std::ranges::sort(candidates_, {}, &Candidate::id);
    std::vector<Row> fresh;
    for (const Candidate& candidate : candidates_) {
        const bool repeats = !fresh.empty() && fresh.back().id == candidate.id;
        if (!repeats && query_.contains(candidate.entity))
            fresh.push_back({candidate.id, make_item(candidate)});
    }
    std::vector<Row> merged;
    merged.reserve(rows_.size() + fresh.size());
    auto next = fresh.begin();
    for (Row& row : rows_) {
        while (next != fresh.end() && next->id < row.id) merged.push_back(std::move(*next++));
        if (row.item.is_valid()) merged.push_back(std::move(row));
    }
    std::move(next, fresh.end(), std::back_inserter(merged));
    rows_ = std::move(merged);
    candidates_.clear();
    follows_changes_ = true;
}

void EsperView::consider(std::int64_t id, Entity entity) {
    if (!follows_changes_ || !query_.contains(entity)) return;
    if (candidates_.size() > rows_.size() + spare_candidates) return reset();
    candidates_.push_back({id, entity});
    drop(list_);
}

void EsperView::forget(std::int64_t id, Entity entity) {
    if (!follows_changes_ || !query_.contains(entity)) return;
    const auto row = std::ranges::lower_bound(rows_, id, {}, &Row::id);
    if (row != rows_.end() && row->id == id) drop(row->item);
    drop(list_);
}

void EsperView::reset() {
    for (Row& row : rows_) drop(row.item);
    drop(list_);
    rows_.clear();
    candidates_.clear();
    follows_changes_ = false;
}

void EsperView::drop(nb::object& object) {
    if (!object.is_valid()) return;
    keeper_.drop(object);
    object.reset();
}

void EsperView::show(Visit& visit) const {
    visit(list_);
    for (const Row& row : rows_) visit(row.item);
}

}  // namespace weft::python
