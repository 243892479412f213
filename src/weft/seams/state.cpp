// The last steps of a load. The flat state is checked, the world's rules judge its components in a preview,
// and only then is it moved into the world. A world with no rule for those components needs no preview.

#include <weft/seams/detail/state.hpp>

#include <weft/world/private/core.hpp>
#include <weft/world/world.hpp>

namespace weft::detail {
namespace {

// Calls `visit(entities, values)` for each array of components.
template <class Visit>
void each_column(const FlatState& flat, Visit visit) {
    for (const FlatTable& table : flat.tables) {
        for (const FlatColumn& column : table.columns) visit(table.entities, column.values);
    }
    for (const FlatSet& set : flat.sets) visit(set.entities, set.column.values);
}

bool has_rules(const Hooks& hooks, const Values& values) {
    return !values.empty() && hooks.has(HookKind::validate, *values.type());
}

}  // namespace

// A second world that holds a save's state while rules judge it. They see all that the load would give, and
// a refusal leaves the real world untouched.
class Preview {
public:
    explicit Preview(World& world)
        : world_(world), real_(core_of(world)), preview_(take_spare(real_)), own_(core_of(*preview_)) {}
    Preview(const Preview&) = delete;
    Preview& operator=(const Preview&) = delete;
    ~Preview() {
        own_.storage.resources.clear();
        for (const Owned<ResourceSlot>& slot : own_.storage.resources.slots()) slot->value = nullptr;
        own_.storage.resources.shared = nullptr;
        FirstError{}.attempt([&] {
            move_in(own_.state(), FlatState{});
            own_.storage.shrink_to_fit();
        });
        real_.preview = std::move(preview_);
    }

    /// Moves from the flat state's values, and makes `shown` a view of the preview.
    void fill(const FlatState& flat, std::span<const TypeInfo* const> kept, FlatState& shown) {
        move_in(own_.state(), flat);
        borrow(*preview_, shown);
        // The preview borrows the resources that a load leaves in place, so that rules can see them.
        own_.storage.resources.shared = real_.storage.resources.shared;
        for (const Owned<ResourceSlot>& slot : real_.storage.resources.slots()) {
            if (!slot->is_filled() || !survives(*slot->held.type(), kept)) continue;
            ResourceSlot& lent = own_.storage.resources.slot(*slot->held.type());
            if (lent.value == nullptr) lent.value = slot->value;
        }
    }

    [[nodiscard]] std::optional<std::string> find_refusal_in(const FlatState& shown) {
        // A rule that captured its world sees the same as one that takes it as a parameter.
        const Override redirect{world_.parts_, preview_->parts_};
        const Lock lock{own_.storage};
        std::optional<std::string> found;
        each_column(shown, [&](const Values& entities, const Values& values) {
            for (std::size_t row = 0; !found && row < values.size() && has_rules(real_.hooks, values);
                 ++row) {
                const Entity entity = entities.as<const Entity>()[row];
                if (auto refusal =
                        real_.hooks.find_refusal(*values.type(), entity, values.at(row), &own_.binder))
                    found = join({"for entity ", to_string(entity), ", ", *refusal});
            }
        });
        return found;
    }

private:
    // The spare world is taken out of the real one, since a hook of this load may start another load.
    static std::unique_ptr<World> take_spare(Core& real) {
        return real.preview != nullptr ? std::move(real.preview)
                                       : std::make_unique<World>(&real.storage.memory);
    }

    World& world_;
    Core& real_;
    std::unique_ptr<World> preview_;
    Core& own_;
};

void borrow(const World& world, FlatState& flat) {
    borrow(core_of(world).state(), flat);
}

void borrow_blocks(const World& world, FlatState& flat) {
    borrow_blocks(core_of(world).state(), flat);
}

std::optional<std::string> load(World& world, FlatState& flat, std::span<const TypeInfo* const> kept) {
    const StateHolder target = core_of(world).state();
    require_replaceable(target, "A load");
    if (auto problem = find_problem(flat)) return problem;
    bool ruled = false;
    each_column(
        flat, [&](const Values&, const Values& values) { ruled = ruled || has_rules(target.hooks, values); });
    if (!ruled) {
        clear_and_move_in(target, flat, kept);
        return std::nullopt;
    }
    Preview preview{world};
    FlatState shown;
    preview.fill(flat, kept, shown);
    if (auto refusal = preview.find_refusal_in(shown)) return refusal;
    clear_and_move_in(target, shown, kept);
    return std::nullopt;
}

}  // namespace weft::detail
