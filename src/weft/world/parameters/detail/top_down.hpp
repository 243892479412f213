#pragma once

// The loop of `Links::top_down`. It follows the store's cached order, in which parents come before their
// children, and looks each family up in the two queries. The world is locked throughout.

#include <cstdint>
#include <type_traits>

#include <weft/query/query.hpp>
#include <weft/storage/links/detail/link_store.hpp>

namespace weft::detail {

template <class F, class... TargetFetches, class... SourceFetches>
void walk_down(const LinkStore& links, Selection targets, Selection sources, F& function,
               List<TargetFetches...>, List<SourceFetches...>) {
    constexpr bool fits = std::is_invocable_v<F&, ItemOf<TargetFetches>..., ItemOf<SourceFetches>...>;
    static_assert(
        fits,
        "top_down(): the function must take what the first query hands out, for the target, and then "
        "what the second hands out, for the source. For a handle, put Entity in the query.");
    targets.require_world(links.guard, "top_down()");
    sources.require_world(links.guard, "top_down()");
    const Lineage lineage = links.lineage();
    Matches& parents = targets.view.matches();
    Matches& children = sources.view.matches();
    parents.refresh();
    children.refresh();
    // Taken before either query looks, so that neither reports this loop's writes in its next one.
    const Tick stamp = sources.view.peek().stamp;
    const TickWindow above = targets.view.look(targets.observes);
    const TickWindow below =
        &sources.view == &targets.view ? above : TickWindow{sources.view.look(sources.observes).since, stamp};

    const Scope parents_scope = targets.view.scope();
    const Scope children_scope = sources.view.scope();

    Lock lock{links.guard};
    const std::uint32_t* next = lineage.sources.data();
    for (const Lineage::Family& family : lineage.families) {
        SlotCursor siblings{children, below.since, next, family.size, children_scope};
        next += family.size;
        Run parent;
        if (!SlotCursor{parents, above.since, &family.target, 1, parents_scope}.next(parent)) continue;
        // Siblings that were spawned together lie side by side, and cost one look-up between them.
        for (Run run; siblings.next(run);) {
            (TargetFetches{parents, above.stamp}.mark(parent), ...);
            (SourceFetches{children, below.stamp}.mark(run), ...);
            [&](auto... of_parent) {
                [&](auto... slices) {
                    for (std::uint32_t i = 0; i < run.count; ++i) {
                        if constexpr (fits) function(of_parent[0]..., slices[i]...);
                    }
                }(SourceFetches{children, below.stamp}.slice(run)...);
            }(TargetFetches{parents, above.stamp}.slice(parent)...);
        }
    }
    lock.release();
}

}  // namespace weft::detail
