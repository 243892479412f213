#pragma once

// A convenience over `World` for several calls about one entity. It holds only a pointer and a handle, and
// adds no behaviour of its own.

#include <weft/world/world.hpp>

namespace weft {

/// An entity together with its world, for chaining: `world.entity(e).set(Burning{}).remove<Wet>()`. Each call
/// is that of `World` with the same name. It lasts until that `World` object is moved or destroyed.
class EntityRef {
public:
    /// As `world.entity(entity)`.
    EntityRef(World& world, Entity entity) : world_(&world), entity_(entity) {}

    /// The plain handle.
    [[nodiscard]] Entity id() const { return entity_; }
    /// The plain handle.
    operator Entity() const { return entity_; }
    /// Whether the entity is alive.
    [[nodiscard]] bool alive() const { return world_->alive(entity_); }

    /// Adds or replaces components.
    template <class... Ts>
    EntityRef set(Ts... values) const {
        world_->set(entity_, std::move(values)...);
        return *this;
    }
    /// @private The same for a large value, which is kept off the stack.
    template <class T, class... Ts>
        requires detail::AnyLarge<T, Ts...>
    EntityRef set(T&& first, Ts&&... others) const {
        world_->set(entity_, std::forward<T>(first), std::forward<Ts>(others)...);
        return *this;
    }
    /// Removes those of the components that the entity has.
    template <class... Ts>
    EntityRef remove() const {
        world_->remove<Ts...>(entity_);
        return *this;
    }
    /// Switches a component off.
    template <class T>
    EntityRef switch_off() const {
        world_->switch_off<T>(entity_);
        return *this;
    }
    /// Switches a component on.
    template <class T>
    EntityRef switch_on() const {
        world_->switch_on<T>(entity_);
        return *this;
    }
    /// Links the entity to a target.
    template <class Kind>
    EntityRef link(Entity target) const {
        world_->link<Kind>(entity_, target);
        return *this;
    }
    /// Links the entity to a target, with the link's data.
    template <class Kind>
    EntityRef link(Entity target, Kind data) const {
        world_->link(entity_, target, std::move(data));
        return *this;
    }
    /// Removes its link to that target, if it has one.
    template <class Kind>
    EntityRef unlink(Entity target) const {
        world_->unlink<Kind>(entity_, target);
        return *this;
    }
    /// Removes its links of this kind, if it has any.
    template <class Kind>
    EntityRef unlink() const {
        world_->unlink<Kind>(entity_);
        return *this;
    }
    /// Makes a copy of the entity, and returns that.
    EntityRef clone() const { return {*world_, world_->clone(entity_)}; }
    /// Destroys the entity. False if it was dead already.
    bool despawn() const { return world_->despawn(entity_); }

    /// Its `T`, which it must have.
    template <class T>
    [[nodiscard]] detail::Accessed<T>& get() const {
        return world_->get<T>(entity_);
    }
    /// Its `T`, or null.
    template <class T>
    [[nodiscard]] detail::Accessed<T>* try_get() const {
        return world_->try_get<T>(entity_);
    }
    /// A copy of its `T`, or the fallback.
    template <class T>
    [[nodiscard]] std::remove_const_t<T> get_or(std::remove_const_t<T> fallback = {}) const {
        return world_->get_or<T>(entity_, std::move(fallback));
    }
    /// Whether it has all of these components.
    template <class... Ts>
    [[nodiscard]] bool has() const {
        return world_->has<Ts...>(entity_);
    }
    /// What it is linked to, or null.
    template <class Kind>
    [[nodiscard]] Entity target() const {
        return world_->target<Kind>(entity_);
    }
    /// All that it is linked to.
    template <class Kind>
    [[nodiscard]] Targets targets() const {
        return world_->targets<Kind>(entity_);
    }
    /// What is linked to it.
    template <class Kind>
    [[nodiscard]] Sources sources() const {
        return world_->sources<Kind>(entity_);
    }

private:
    World* world_;
    Entity entity_;
};

}  // namespace weft
