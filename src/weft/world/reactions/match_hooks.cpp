// Works out which `on_match` and `on_unmatch` hooks a change owes, by asking each filter before and after it.
// Nothing is kept between changes, so a restore or a load leaves nothing to put right.

#include <algorithm>

#include <weft/world/reactions/private/hooks.hpp>

namespace weft::detail {
namespace {

constexpr auto entity_and_order = [](const auto& match) { return std::pair{match.entity, match.order}; };

}  // namespace

void HookRun::note_all_matches(std::span<const Entity> entities) {
    has_notes_ = true;
    for (const Entity entity : entities) {
        for (const Handler* handler : hooks_.matchers_) {
            if (handler->filter.holds(hooks_.storage_, entity))
                hooks_.earlier_matches_.push_back({entity, handler->order});
        }
    }
    std::ranges::sort(hooks_.earlier_matches_, {}, entity_and_order);
}

Hooks::EarlierMatch* HookRun::find_earlier_match(Entity entity, const Handler& handler) const {
    const auto found = std::ranges::equal_range(hooks_.earlier_matches_, std::pair{entity, handler.order}, {},
                                                entity_and_order);
    return found.empty() ? nullptr : &found.front();
}

void HookRun::add_coming_unmatches(Entity entity, const ComingChange& change) noexcept {
    for (Handler* handler : hooks_.matchers_) {
        Hooks::EarlierMatch* earlier = find_earlier_match(entity, *handler);
        if (handler->kind != HookKind::unmatch || earlier == nullptr ||
            handler->filter.holds(hooks_.storage_, entity, change))
            continue;
        earlier->ended = true;
        hooks_.calls_.push_back({handler, entity, {}, nullptr, nullptr});
    }
}

void HookRun::add_match_changes(Entity entity) noexcept {
    for (Handler* handler : hooks_.matchers_) {
        const Hooks::EarlierMatch* earlier = find_earlier_match(entity, *handler);
        const bool could_be_due = handler->kind == HookKind::match
                                      ? earlier == nullptr && handler->order <= last_connection_
                                      : earlier != nullptr && !earlier->ended;
        if (could_be_due &&
            handler->filter.holds(hooks_.storage_, entity) == (handler->kind == HookKind::match))
            hooks_.calls_.push_back({handler, entity, {}, nullptr, nullptr});
    }
}

void HookRun::add_last_unmatches(Entity entity) noexcept {
    for (Handler* handler : hooks_.matchers_) {
        if (handler->kind == HookKind::unmatch && handler->filter.holds(hooks_.storage_, entity))
            hooks_.calls_.push_back({handler, entity, {}, nullptr, nullptr});
    }
}

}  // namespace weft::detail
