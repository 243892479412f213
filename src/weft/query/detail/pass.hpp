#pragma once

// The typed halves of a query's calls, written once for any list of fetches. Each loop runs inside a `Pass`,
// which locks the world and fixes which changes the loop sees.

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <tuple>
#include <type_traits>

#include <weft/query/detail/gather.hpp>
#include <weft/query/detail/link_terms.hpp>
#include <weft/query/detail/loops.hpp>

namespace weft::detail {

/// One walk over a query, during which the world is locked.
struct Pass {
    Pass(Matches& its_matches, TickWindow its_window)
        : matches(its_matches), window(its_window), lock(its_matches.storage) {}

    Pass(const Pass&) = delete;
    Pass& operator=(const Pass&) = delete;
    WEFT_INLINE ~Pass() = default;

    Matches& matches;
    TickWindow window;
    Lock lock;
};

/// Remembers what a query has seen, and what it was narrowed to.
class Viewpoint {
public:
    /// The viewpoint of a query from `World::query`, which remembers its own last look.
    explicit Viewpoint(Matches& matches) : matches_(&matches) {}
    /// The viewpoint of a running system's query. A copy may outlast the run, as in `Commands::call`.
    Viewpoint(Matches& matches, TickWindow window)
        : matches_(&matches), window_(window), turn_(matches.storage.clock.turn) {}

    [[nodiscard]] Matches& matches() const { return *matches_; }

    /// A copy that looks only at the target's sources.
    [[nodiscard]] Viewpoint narrowed(const TypeInfo& link, Entity target) const {
        Viewpoint copy = *this;
        copy.link_ = &link;
        copy.target_ = target;
        return copy;
    }
    [[nodiscard]] Scope scope() const { return {{.link = link_, .target = target_}}; }
    /// Whether the living entity is within the scope.
    [[nodiscard]] bool covers(Entity entity) const {
        return link_ == nullptr || is_source_in(matches_->storage, scope().sources, entity);
    }

    /// The window for a look that leaves changes to be seen again.
    [[nodiscard]] TickWindow peek() const {
        const ChangeClock& clock = matches_->storage.clock;
        if (window_.stamp != 0) return {window_.since, turn_ == clock.turn ? window_.stamp : clock.now};
        return {clock.seen_by(last_), clock.now};
    }

    /// The window for a loop, after which the changes count as seen.
    [[nodiscard]] TickWindow look(bool observes) const {
        const bool looks = observes && window_.stamp == 0 && !matches_->storage.threaded;
        return looks ? matches_->storage.clock.look(last_) : peek();
    }

    [[nodiscard]] Pass begin(bool observes) const { return {*matches_, look(observes)}; }

private:
    Matches* matches_;
    TickWindow window_;
    std::uint64_t turn_ = 0;
    mutable LastLook last_;
    const TypeInfo* link_ = nullptr;
    Entity target_;
};

template <class Fetches>
struct Calls;

template <class... Fetches>
struct Calls<List<Fetches...>> {
    using Item = std::tuple<ItemOf<Fetches>...>;
    using WithEntity = Calls<List<FetchAt<FetchEntity, 0>, Fetches...>>;

    template <class F>
    static constexpr bool fits = std::is_invocable_v<F&, ItemOf<Fetches>...>;
    template <class F>
    static constexpr bool fits_pair = std::is_invocable_v<F&, ItemOf<Fetches>..., ItemOf<Fetches>...>;
    template <class F>
    static constexpr bool fits_chunks =
        std::is_invocable_v<F&, decltype(std::declval<Fetches>().chunk(Run{}))...>;

    static Item item([[maybe_unused]] const Matches& matches, [[maybe_unused]] Tick stamp,
                     [[maybe_unused]] const Spot& spot) {
        return Item{take(Fetches{matches, stamp}, spot)...};
    }

    template <class Form, class F>
    WEFT_INLINE static void each(const Pass& pass, F& function, const Piece* piece) {
        each_match<Form, Form::vectorises, false>(pass.matches, pass.window.since, piece, function,
                                                  Fetches{pass.matches, pass.window.stamp}...);
    }

    template <class Walker, class F>
    static void chunks(const Pass& pass, F& function, const Piece* scope) {
        Walker cursor{pass.matches, pass.window.since, scope};
        for (Run run; cursor.next(run);) {
            (Fetches{pass.matches, pass.window.stamp}.mark(run), ...);
            function(Fetches{pass.matches, pass.window.stamp}.chunk(run)...);
        }
    }

    template <class F>
    static void pairs(const Pass& pass, F& function, const Piece* scope) {
        const Gathered spots{pass.matches, pass.window.since, scope};
        [&](const Fetches&... fetches) {
            for (const Spot* a = spots.begin(); a != spots.end(); ++a) {
                for (const Spot* b = a + 1; b != spots.end(); ++b) {
                    function(take(fetches, *a)..., take(fetches, *b)...);
                }
            }
        }(Fetches{pass.matches, pass.window.stamp}...);
    }

    template <class KeyOf>
    static void sort(const Pass& pass, KeyOf& key_of, Gathered& spots) {
        using Key = std::remove_cvref_t<std::invoke_result_t<KeyOf&, ItemOf<Fetches>...>>;
        Scratch<Key> keys{pass.matches.storage.scratch, spots.size()};
        for ([[maybe_unused]] const Spot& spot : spots) {
            keys.push(key_of(Fetches{pass.matches, pass.window.stamp}.peek(spot)...));
        }
        spots.sort(keys.begin(), [](const void* all, std::size_t a, std::size_t b) -> bool {
            return static_cast<const Key*>(all)[a] < static_cast<const Key*>(all)[b];
        });
    }

    template <class F>
    static void visit(const Pass& pass, F& function, const Gathered& spots) {
        for ([[maybe_unused]] const Spot& spot : spots) {
            function(take(Fetches{pass.matches, pass.window.stamp}, spot)...);
        }
    }

    /// Holds the world's lock until it reaches the end or is destroyed.
    template <class Walker>
    class iterator {
    public:
        using value_type = Item;
        using difference_type = std::ptrdiff_t;

        iterator() = default;
        iterator(const Pass& pass, const Piece* scope)
            : matches_(&pass.matches), stamp_(pass.window.stamp), lock_(pass.lock) {
            next_run(Walker{pass.matches, pass.window.since, scope});
        }

        WEFT_INLINE Item operator*() const {
            (Fetches{*matches_, stamp_}.mark(run_.spot(index_)), ...);
            return std::apply([&](const auto&... slices) { return Item{slices[index_]...}; }, slices_);
        }
        WEFT_INLINE iterator& operator++() {
            if (++index_ == run_.count) [[unlikely]] {
                next_run(cursor_);
            }
            return *this;
        }
        void operator++(int) { ++*this; }
        bool operator==(std::default_sentinel_t) const { return run_.count == 0; }

    private:
        // Works on copies, so that the iterator's address stays unknown and its members can be registers.
        WEFT_INLINE void next_run(Walker cursor) {
            Run run;
            const bool found = cursor.next(run);
            cursor_ = cursor;
            run_ = run;
            index_ = 0;
            if (found) {
                slices_ = {Fetches{*matches_, stamp_}.slice(run)...};
            } else {
                lock_.release();
            }
        }

        const Matches* matches_ = nullptr;
        Tick stamp_ = 0;
        Lock lock_;
        Walker cursor_;
        Run run_;
        std::uint32_t index_ = 0;
        std::tuple<typename Fetches::Slice...> slices_;
    };
};

}  // namespace weft::detail
