#pragma once

// The typed front of a query. It only checks the user's function and inlines it into a loop, while the
// matching itself is compiled once. Every loop locks the world, and releases it with a call that can throw
// the errors of waiting commands.

#include <cstddef>
#include <iterator>
#include <optional>
#include <string_view>

#include <weft/query/detail/pass.hpp>
#include <weft/query/detail/pieces.hpp>

namespace weft {

template <class... Terms>
class Query;

namespace detail {

/// A query without its types, for the calls that take one.
struct Selection {
    template <class... Terms>
    explicit Selection(const Query<Terms...>& query)
        : view(query.view_), observes(QueryShape<Terms...>::observes) {}
    Selection(const Viewpoint& its_view, bool has_change_filter)
        : view(its_view), observes(has_change_filter) {}

    /// Fails if the query is not one of this world.
    void require_world(const Guard& world, std::string_view call) const {
        if (&view.matches().storage != &world) fail({call, " was given a query of another world."});
    }

    const Viewpoint& view;
    bool observes;
};

}  // namespace detail

/// The entities that match a list of terms, such as `Query<Position, const Velocity, Without<Dead>>`.
///
/// A term is a component (`T` or `const T`), `Optional<T>`, `Mut<T>`, `Entity`, `Via`, `Inherited` or a
/// filter. All but the filters are handed out, in order: as `T&`, `const T&`, `T*`, `Mut<T>`, `Entity`, and
/// `const T&` for the last two. To every term, a component that is switched off is absent.
///
/// A query is a small view that stays up to date and lasts as long as its world. While one of its loops
/// runs, structural changes to the world are errors. What it hands out lasts until the next one. With `Added`
/// or `Changed`, a query from `World::query` reports what happened since its own last loop.
///
/// @code
/// const auto movers = world.query<Position, const Velocity, weft::Without<Dead>>();
/// movers.each([](Position& position, const Velocity& velocity) { position.x += velocity.x; });
/// for (auto [position, velocity] : movers) position.y += velocity.y;
/// @endcode
template <class... Terms>
class Query {
    using Shape = detail::QueryShape<Terms...>;
    using Walker = typename Shape::Walker;
    using Calls = detail::Calls<detail::FetchesOf<Terms...>>;

public:
    /// A `std::tuple` of what is handed out for one entity, made for structured bindings.
    using Item = typename Calls::Item;

    /// @private Use `World::query`, or take the query as a parameter of a system.
    explicit Query(detail::Viewpoint viewpoint) : view_(viewpoint) {}

    /// Calls `function` for each match, with what is handed out, after an `Entity` if it takes one.
    template <class F>
    void each(F&& function) const {
        detail::Pass pass = view_.begin(Shape::observes);
        each_in(pass, function, scope());
        pass.lock.release();
    }

    /// As `each`, on the threads of the running schedule. Outside a schedule, on the caller's.
    /// `function` is called from several threads at once, and may write only what it is handed.
    template <class F>
    void par_each(const F& function) const {
        par_each_on(nullptr, function);
    }

    /// As `each`, on the threads of this executor. `function` may write only what it is handed.
    template <class F>
    void par_each(Executor& executor, const F& function) const {
        par_each_on(&executor, function);
    }

    /// Calls `function` for each stretch of matches that lie side by side, with a `std::span` for each
    /// term, after a span of entities if it takes one. An `Optional` that is absent gives an empty span.
    /// A stretch has one value for a `Via` or `Inherited` term, which is given as `const T&`.
    template <class F>
    void chunks(F&& function) const {
        detail::Pass pass = view_.begin(Shape::observes);
        if constexpr (Calls::template fits_chunks<F>) {
            Calls::template chunks<Walker>(pass, function, scope());
        } else if constexpr (Calls::WithEntity::template fits_chunks<F>) {
            Calls::WithEntity::template chunks<Walker>(pass, function, scope());
        } else {
            static_assert(
                detail::never<F>,
                "chunks(): the function must take a std::span for each of the query's components, "
                "in order and const where the query is, after an optional span<const Entity>. For Via "
                "and Inherited it takes const T&.");
        }
        pass.lock.release();
    }

    /// Calls `function` once for each pair of different matches: with the arguments that `each` would
    /// give for the earlier one, and then with those for the later one.
    template <class F>
    void each_pair(F&& function) const {
        detail::Pass pass = view_.begin(Shape::observes);
        if constexpr (Calls::template fits_pair<F>) {
            Calls::pairs(pass, function, scope());
        } else if constexpr (Calls::WithEntity::template fits_pair<F>) {
            Calls::WithEntity::pairs(pass, function, scope());
        } else {
            static_assert(detail::never<F>,
                          "each_pair(): the function must take the parameters of each() twice over, as in "
                          "(Position& a, Position& b) or (Entity, Position& a, Entity, Position& b).");
        }
        pass.lock.release();
    }

    /// As `each`, in ascending order of what `key` returns. Equal keys keep their usual order.
    /// `key` takes its arguments as `function` would, and must not write to them.
    template <class Key, class F>
    void each_sorted(Key&& key, F&& function) const {
        detail::Pass pass = view_.begin(Shape::observes);
        detail::Gathered spots{pass.matches, pass.window.since, scope()};
        if constexpr (check<Key>() && check<F>()) {
            CallsFor<Key>::sort(pass, key, spots);
            CallsFor<F>::visit(pass, function, spots);
        }
        pass.lock.release();
    }

    /// For `for (auto [position, velocity] : query)`. The loop runs until the iterator reaches the end or is
    /// destroyed.
    [[nodiscard]] auto begin() const {
        return typename Calls::template iterator<Walker>{view_.begin(Shape::observes), scope()};
    }
    /// The end of that loop.
    [[nodiscard]] std::default_sentinel_t end() const { return {}; }

    /// The entity's item, or nothing if it does not match or is dead.
    [[nodiscard]] std::optional<Item> try_get(Entity entity) const {
        detail::Spot spot{};
        if (!find(entity, view_.peek().since, spot)) return std::nullopt;
        return item_at(spot);
    }

    /// One of the components that the query hands out, or null if the entity lacks it, does not match or
    /// is dead. It is const if the query or `T` says so, and otherwise marked as changed.
    template <class T>
    [[nodiscard]] WEFT_INLINE auto* try_get(Entity entity) const {
        using Chosen = detail::Pick<T, Terms...>;
        detail::Spot spot{};
        const detail::TickWindow window = view_.peek();
        const typename Chosen::Fetch fetch{view_.matches(), Chosen::position, window.stamp};
        typename Chosen::Value* value = nullptr;
        if (!find(entity, window.since, spot)) return value;
        fetch.mark(spot);
        return value = fetch.first(spot);
    }

    /// Calls `function(index, pointer)` for each handle of an array in turn, with what `try_get<T>` gives for
    /// it. In a large world that is faster than single calls, since it waits for the memory of
    /// many at once. It counts as a loop of this query, but leaves changes to be seen again.
    template <class T, class Array, class F>
    void try_get_many(const Array& handles, F&& function) const {
        get_many<T>(
            std::size(handles),
            [list = std::data(handles)](std::size_t index) -> Entity { return list[index]; }, function);
    }

    /// The same for the handles in one member of an array's elements:
    /// `query.try_get_many<Position>(targets, &Target::entity, function)`.
    template <class T, class Array, class Holder, class F>
    void try_get_many(const Array& holders, Entity Holder::* handle, F&& function) const {
        get_many<T>(
            std::size(holders),
            [list = std::data(holders), handle](std::size_t index) { return list[index].*handle; }, function);
    }

    /// Whether the entity matches.
    [[nodiscard]] bool contains(Entity entity) const {
        detail::Spot spot{};
        return find(entity, view_.peek().since, spot);
    }

    /// The number of matches.
    [[nodiscard]] std::size_t count() const { return view_.matches().count(view_.peek().since, scope()); }

    /// Whether nothing matches.
    [[nodiscard]] bool empty() const {
        detail::Spot spot{};
        return view_.matches().find_single(view_.peek().since, spot, scope()) == 0;
    }

    /// The item of the only match. None, or several, is an error.
    [[nodiscard]] Item single() const {
        std::optional<Item> item = try_single();
        if (!item) view_.matches().fail_single(view_.peek().since, scope());
        return *item;
    }

    /// The item of the only match, or nothing if there are none or several.
    [[nodiscard]] std::optional<Item> try_single() const {
        detail::Spot spot{};
        if (view_.matches().find_single(view_.peek().since, spot, scope()) != 1) return std::nullopt;
        return item_at(spot);
    }

    /// A query for those matches that are sources of the target, in order of linking. It has all the calls of
    /// this one, and costs by the number of sources. A dead target has none. With `Added` or `Changed`, it
    /// starts from what this query has seen, and its loops do not count as this query's.
    template <class Kind>
    [[nodiscard]] auto linked_to(Entity target) const {
        static_assert(detail::check_term_kind<Kind>());
        static_assert(
            !is_narrowed,
            "linked_to() narrows a query once. Test a second link in the loop, with linked<Kind>().");
        return Query<Terms..., detail::Narrowed>{view_.narrowed(*detail::type_info<Kind>, target)};
    }

private:
    friend struct detail::Selection;

    static constexpr bool is_narrowed = detail::occurrences<detail::Narrowed, Terms...> != 0;

    /// Converts to the piece for a cursor, and must last until that has been made.
    [[nodiscard]] WEFT_INLINE auto scope() const {
        if constexpr (is_narrowed) {
            return view_.scope();
        } else {
            return nullptr;
        }
    }

    [[nodiscard]] WEFT_INLINE bool find(Entity entity, [[maybe_unused]] detail::Tick since,
                                        detail::Spot& spot) const {
        if constexpr (Shape::by_row == 0) {
            return view_.matches().find_by_table(entity, spot);
        } else {
            return view_.matches().find(entity, since, spot) && (!is_narrowed || view_.covers(entity));
        }
    }

    template <class T, class HandleAt, class F>
    void get_many(std::size_t count, HandleAt handle_at, F& function) const {
        using Chosen = detail::Pick<T, Terms...>;
        detail::Pass pass = view_.begin(false);
        if constexpr (Shape::by_row == 0) {
            pass.matches.refresh();
            const typename Chosen::Fetch fetch{pass.matches, Chosen::position, pass.window.stamp};
            detail::each_found<typename Chosen::Value>(pass.matches.table_finder(), fetch, count, handle_at,
                                                       function);
        } else {
            for (std::size_t index = 0; index < count; ++index)
                function(+index, try_get<T>(handle_at(index)));
        }
        pass.lock.release();
    }

    template <class F>
    using CallsFor = std::conditional_t<Calls::template fits<F>, Calls, typename Calls::WithEntity>;

    template <class F>
    static constexpr bool check() {
        static_assert(CallsFor<F>::template fits<F>,
                      "The function must take the query's components in order, after an optional Entity: T& "
                      "for T, const T& for const T, T* for Optional<T>, and nothing for a filter. That of "
                      "par_each() cannot be mutable.");
        return CallsFor<F>::template fits<F>;
    }

    template <class F>
    WEFT_INLINE static void each_in(const detail::Pass& pass, F& function, const detail::Piece* piece) {
        if constexpr (check<F>()) CallsFor<F>::template each<Shape>(pass, function, piece);
    }

    template <class Work>
    WEFT_ONE_COPY static void run_piece(void* work, const detail::Piece* piece, std::size_t /*number*/) {
        (*static_cast<Work*>(work))(piece);
    }

    template <class F>
    void par_each_on(Executor* executor, const F& function) const {
        detail::Pass pass = view_.begin(Shape::observes);
        auto work = [&](const detail::Piece* piece) { each_in(pass, function, piece); };
        detail::run_pieces(pass.matches, executor, &work, run_piece<decltype(work)>, scope());
        pass.lock.release();
    }

    [[nodiscard]] Item item_at(const detail::Spot& spot) const {
        return Calls::item(view_.matches(), view_.peek().stamp, spot);
    }

    detail::Viewpoint view_;
};

}  // namespace weft
