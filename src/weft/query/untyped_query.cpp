// The loops of an untyped query. Where a typed loop has a fetch for each argument, these look at the terms
// once for each chunk or entity.

#include <weft/query/untyped_query.hpp>

#include <string>

#include <weft/query/detail/pieces.hpp>
#include <weft/query/private/link_terms.hpp>
#include <weft/query/private/untyped_terms.hpp>

namespace weft {
namespace {

using detail::Access;
using detail::Location;
using detail::Matches;
using detail::Spot;
using detail::Term;

bool hands_out(const Term& term) {
    return term.access != Access::nothing && !detail::reads_marks(term.kind);
}

bool leaves_marks(const Matches& matches, const Term& term) {
    return term.access == Access::write &&
           (term.type->traits.tracked || matches.store(term.position).incremental);
}

Location location_of(const Matches& matches, const Term& term, const Spot& spot) {
    if (!hands_out(term)) return {};
    return detail::locate_if_on(matches.store(term.position), spot.entity, {0, spot.rank, spot.row});
}

void* value_at(const Matches& matches, const Term& term, const Spot& spot) {
    if (!detail::reads_far_value(term.kind)) return detail::address_of(location_of(matches, term, spot));
    // The untyped side hands out every value without const, and says which may be written.
    return const_cast<void*>(matches.far_value(matches.far_index(term.position), spot.entity));
}

void* hand_out(const Matches& matches, const Term& term, const Spot& spot, detail::Tick stamp) {
    if (!leaves_marks(matches, term)) return value_at(matches, term, spot);
    const Location location = location_of(matches, term, spot);
    if (location) location.column->note_write(location.row, 1, stamp);
    return detail::address_of(location);
}

[[noreturn]] WEFT_COLD void fail_index(const Matches& matches, std::size_t index) {
    detail::fail({"Term ", std::to_string(index), " was asked of a query that has ",
                  std::to_string(matches.terms().size()),
                  ". Terms are counted from zero, filters included."});
}

const Term& term_at(const Matches& matches, std::size_t index) {
    if (index >= matches.terms().size()) fail_index(matches, index);
    return matches.terms()[index];
}

[[noreturn]] WEFT_COLD void fail_values(const Term& term, std::size_t index, std::string_view why) {
    detail::fail({"chunk.values<T>(", std::to_string(index), "): the term for ", term.type->name, why});
}

}  // namespace

void* detail::address_of(Location location) {
    if (!location) return nullptr;
    return location.column->stride != 0 ? location.value() : location.column->type->tag;
}

void* UntypedChunk::data(std::size_t term) const {
    return value_at(*matches_, term_at(*matches_, term), run_.spot(0));
}

std::size_t UntypedChunk::length_of(std::size_t term) const {
    return detail::reads_far_value(matches_->terms()[term].kind) ? 1 : size();
}

void* UntypedChunk::checked_data(std::size_t index, std::size_t size, std::size_t alignment,
                                 bool writes) const {
    const Term& term = term_at(*matches_, index);
    if (!hands_out(term)) fail_values(term, index, " is a filter, and has no values. Make it a `read` term.");
    if (term.type->size != size || term.type->alignment < alignment)
        fail_values(term, index, " has values of another size or alignment than T. Check the index.");
    if (writes && term.access != Access::write) fail_values(term, index, " only reads. Make T const.");
    return value_at(*matches_, term, run_.spot(0));
}

UntypedLoop::UntypedLoop(Matches& matches, detail::TickWindow window, const detail::Piece* piece)
    : lock_(matches.storage), cursor_(matches, window.since, piece), chunk_(matches), stamp_(window.stamp) {}

const UntypedChunk* UntypedLoop::next() {
    detail::Run& run = chunk_.run_;
    if (ended_ || !cursor_.next(run)) {
        ended_ = true;
        lock_.release();
        return nullptr;
    }
    for (const Term& term : chunk_.matches_->terms()) {
        if (!leaves_marks(*chunk_.matches_, term)) continue;
        if (const Location location = location_of(*chunk_.matches_, term, run.spot(0)))
            location.column->note_write(location.row, run.count, stamp_);
    }
    return &chunk_;
}

bool UntypedQuery::observes() const {
    return detail::observes(view_.matches().terms());
}

UntypedLoop UntypedQuery::chunks() const {
    return {view_.matches(), view_.look(observes()), view_.scope()};
}

void* UntypedQuery::try_get(Entity entity, std::size_t term) const {
    const Term& wanted = term_at(view_.matches(), term);
    const detail::TickWindow window = view_.peek();
    Spot spot{};
    if (!view_.matches().find(entity, window.since, spot) || !view_.covers(entity)) return nullptr;
    return hand_out(view_.matches(), wanted, spot, window.stamp);
}

bool UntypedQuery::contains(Entity entity) const {
    Spot spot{};
    return view_.matches().find(entity, view_.peek().since, spot) && view_.covers(entity);
}

std::size_t UntypedQuery::count() const {
    return view_.matches().count(view_.peek().since, view_.scope());
}

bool UntypedQuery::empty() const {
    Spot spot{};
    return view_.matches().find_single(view_.peek().since, spot, view_.scope()) == 0;
}

UntypedQuery UntypedQuery::linked_to(Entity target, TypeId kind) const {
    if (view_.scope() != nullptr) {
        detail::fail({"linked_to(): this query is already narrowed to a target's sources. Test the link ",
                      kind.name(), " in the loop instead."});
    }
    return UntypedQuery{view_.narrowed(view_.matches().storage.meet(detail::info_of(kind)), target)};
}

void UntypedQuery::each_erased(void* function, void (*call)(void*, Entity, std::span<void* const>)) const {
    Matches& matches = view_.matches();
    const std::span<const Term> terms = matches.terms();
    detail::Pass pass = view_.begin(observes());
    const detail::Scratch<void*> values{matches.storage.scratch, terms.size()};
    detail::Cursor cursor{matches, pass.window.since, view_.scope()};
    for (Spot spot{}; cursor.next(&spot, 1) != 0;) {
        for (std::size_t index = 0; index < terms.size(); ++index)
            values[index] = hand_out(matches, terms[index], spot, pass.window.stamp);
        call(function, spot.entity, {values.begin(), terms.size()});
    }
    pass.lock.release();
}

void UntypedQuery::par_chunks_erased(Executor* executor, const void* function,
                                     void (*call)(const void*, const UntypedChunk&)) const {
    detail::Pass pass = view_.begin(observes());
    auto work = [&](const detail::Piece* piece) {
        for (UntypedLoop loop{pass.matches, pass.window, piece}; const UntypedChunk* chunk = loop.next();)
            call(function, *chunk);
    };
    detail::run_pieces(
        pass.matches, executor, &work,
        [](void* erased, const detail::Piece* piece, std::size_t) {
            (*static_cast<decltype(work)*>(erased))(piece);
        },
        view_.scope());
    pass.lock.release();
}

}  // namespace weft
