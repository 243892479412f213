// Takes the steps of `remove` and `set` for a whole group at once. Every rule is asked and all memory is
// found before the first hook runs, and each entity then moves straight to its final table.

#include <weft/seams/detail/exchange.hpp>

#include <algorithm>

#include <weft/query/untyped_query.hpp>
#include <weft/world/changes/private/components.hpp>
#include <weft/world/changes/private/spawn.hpp>
#include <weft/world/private/core.hpp>

namespace weft::detail {
namespace {

/// The exchanges of a group, with their types looked up and without what they pass over.
class ExchangePlan {
public:
    ExchangePlan(Storage& storage, std::span<const Exchange> exchanges)
        : storage_(storage),
          exchanges_(exchanges),
          stores_(&storage.memory),
          values_(&storage.memory),
          off_(&storage.memory),
          losses_(&storage.memory),
          gains_(&storage.memory) {
        std::size_t lost = 0;
        std::size_t gained = 0;
        std::size_t off = 0;
        for (const Exchange& exchange : exchanges) {
            lost += exchange.lost.size();
            gained += exchange.gained.size();
            off += static_cast<std::size_t>(std::ranges::count(exchange.gained, true, &MergeValue::off));
        }
        // The last two point into the others, which therefore must not grow once they have begun to fill.
        stores_.reserve(lost);
        values_.reserve(gained);
        off_.reserve(off);
        losses_.reserve(exchanges.size());
        gains_.reserve(exchanges.size());
        for (const Exchange& exchange : exchanges) add(exchange);
    }

    [[nodiscard]] std::optional<std::string> ask_rules(Hooks& hooks) const {
        for (std::size_t index = 0; index < gains_.size(); ++index) {
            const Entity entity = exchanges_[index].entity;
            if (const auto refusal = find_refusal(hooks, entity, gains_[index].values))
                return join({"for entity ", to_string(entity), ", ", *refusal});
        }
        return std::nullopt;
    }

    /// Makes sure that `apply` cannot fail. It changes no state.
    void prepare(HookRun& run) const {
        Vector<Entity> entities{&storage_.memory};
        entities.reserve(exchanges_.size());
        for (const Exchange& exchange : exchanges_) entities.push_back(exchange.entity);
        run.note_matches(entities);
        make_room_for_rows(storage_, gains_);
        for (std::size_t index = 0; index < gains_.size(); ++index)
            storage_.make_room_in_sets(slot_of(exchanges_[index].entity), gains_[index].values);
        for (const Store* store : stores_) prepare_removals(storage_, *store, gains_.size());
    }

    void apply(HookRun& run) const noexcept {
        for (std::size_t index = 0; index < gains_.size(); ++index) {
            add_departures(run, storage_, exchanges_[index].entity,
                           {losses_[index], gains_[index].values, gains_[index].off});
            run.call_added();
        }
        for (std::size_t index = 0; index < gains_.size(); ++index) {
            const Entity entity = exchanges_[index].entity;
            for (const Store* store : losses_[index]) record_removal(storage_, run, entity, *store);
            storage_.exchange(entity, losses_[index], gains_[index].values, *gains_[index].table);
            start_switched_off(storage_, entity, gains_[index].off);
        }
        for (std::size_t index = 0; index < gains_.size(); ++index) {
            add_arrivals(run, storage_, exchanges_[index].entity, gains_[index].values);
            run.call_added();
        }
    }

private:
    void add(const Exchange& exchange) {
        const Slot& slot = storage_.slots[slot_of(exchange.entity)];
        const std::size_t first_store = stores_.size();
        for (const TypeInfo* type : exchange.lost) {
            Store* store = storage_.find_store(*type);
            if (store != nullptr && store->locate(exchange.entity, slot)) stores_.push_back(store);
        }
        const std::size_t first_value = values_.size();
        const std::size_t first_off = off_.size();
        for (const auto& [type, value, off] : exchange.gained) {
            Store* known = storage_.find_store(storage_.meet(*type));
            Store& store = known != nullptr ? *known : storage_.store(*type);
            if (store.locate(exchange.entity, slot)) continue;
            values_.push_back({&store, value});
            if (off && store.type->traits.switchable) off_.push_back(&store);
        }
        const std::span<Store* const> lost = losses_.emplace_back(view(stores_).subspan(first_store));
        const std::span<const NewValue> gained = view(values_).subspan(first_value);
        Table& bare = storage_.table_without(storage_.table_of(slot), lost);
        gains_.push_back({&storage_.table_with(bare, gained), gained, view(off_).subspan(first_off)});
    }

    Storage& storage_;
    std::span<const Exchange> exchanges_;
    Vector<Store*> stores_;
    Vector<NewValue> values_;
    Vector<Store*> off_;
    // These have an entry for each exchange. A gain has the table in which its entity ends up.
    Vector<std::span<Store* const>> losses_;
    Vector<NewEntity> gains_;
};

}  // namespace

void list_components(const World& world, Entity entity, std::vector<MergeValue>& components) {
    const Storage& storage = core_of(world).storage;
    components.clear();
    storage.each_component(entity, storage.slots[slot_of(entity)], [&](Location location) {
        components.push_back({location.column->type, address_of(location), !location.is_on()});
    });
}

std::optional<std::string> exchange_components(World& world, std::string_view call,
                                               std::span<const Exchange> exchanges, FirstError& thrown) {
    Mutator& mutator = core_of(world).mutator;
    mutator.storage.require_unlocked(call);
    HookRun run{mutator.hooks};
    {
        const ExchangePlan plan{mutator.storage, exchanges};
        if (auto refusal = plan.ask_rules(mutator.hooks)) return refusal;
        plan.prepare(run);
        plan.apply(run);
    }
    thrown.attempt([&] { run.finish(); });
    return std::nullopt;
}

void throw_later(World& world, FirstError& thrown) noexcept {
    core_of(world).storage.postpone(thrown);
}

}  // namespace weft::detail
