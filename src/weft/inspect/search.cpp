// Splits a search into words, and tests entities against them. An entity matches if every word holds for it.

#include <weft/inspect/private/search.hpp>

#include <algorithm>

#include <weft/base/detail/text.hpp>
#include <weft/inspect/private/text.hpp>
#include <weft/seams/detail/editing.hpp>

namespace weft::inspect {

void Search::ask(std::string_view text) {
    words_.clear();
    while (!text.empty()) {
        std::string_view rest = text.substr(0, text.find_first_of(" \t"));
        text.remove_prefix(std::min(rest.size() + 1, text.size()));
        Word word;
        word.negated = detail::skip_prefix(rest, "-");
        word.scope = detail::skip_prefix(rest, "name:")     ? Word::name
                     : detail::skip_prefix(rest, "has:")    ? Word::component
                     : detail::skip_prefix(rest, "parent:") ? Word::parent
                                                            : Word::anything;
        word.text = rest;
        word.handle = detail::parse_handle(rest).value_or(Entity{});
        if (!rest.empty()) words_.push_back(std::move(word));
    }
    found_.clear();
    next_slot_ = 0;
    complete_ = false;
}

void Search::advance(const World& world) {
    const detail::Storage& storage = detail::storage_of(world);
    for (Word& word : words_) {
        word.stores.clear();
        if (word.scope != Word::anything && word.scope != Word::component) continue;
        const bool qualified = contains(word.text, "::");
        for (const detail::Owned<detail::Store>& store : storage.stores.all()) {
            const TypeId type{store->type};
            // The full name is the quicker test.
            if (contains(type.name(), word.text) && (qualified || contains(short_name(type), word.text)))
                word.stores.push_back(&*store);
        }
    }

    const Links<ChildOf> parents = world.links<ChildOf>();
    const auto is_called = [&](Entity entity, const Word& word) {
        if (entity && entity == word.handle) return true;
        const Name* name = world.try_get<Name>(entity);
        return name != nullptr && contains(name->value, word.text);
    };
    const auto matches = [&](Entity entity, const detail::Slot& slot, const Word& word) {
        if (word.scope == Word::parent) return is_called(parents.target(entity), word);
        for (const detail::Store* store : word.stores) {
            if (store->locate(entity, slot)) return true;
        }
        return word.scope != Word::component && is_called(entity, word);
    };

    constexpr std::size_t slice = 16384;
    const std::span<const detail::Slot> slots = storage.slots.all();
    const std::size_t end = std::min(slots.size(), next_slot_ + slice);
    if (next_slot_ == 0) found_.reserve(world.size());
    for (; next_slot_ < end; ++next_slot_) {
        const detail::Slot& slot = slots[next_slot_];
        if (slot.rank == 0) continue;
        const Entity entity = detail::make_entity(next_slot_, slot.generation);
        const auto holds = [&](const Word& word) { return matches(entity, slot, word) != word.negated; };
        if (words_.empty() ? !parents.target(entity) : std::ranges::all_of(words_, holds))
            found_.push_back(entity);
    }
    if (next_slot_ < slots.size()) return;
    last_round_.swap(found_);
    found_.clear();
    next_slot_ = 0;
    complete_ = true;
}

}  // namespace weft::inspect
