#pragma once

// `Commands` queues the changes that cannot be made while a loop is running. Each is a closure that owns its
// values and later takes the same path as the direct call, so hooks and rules see no difference.

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>
#include <type_traits>

#include <weft/world/changes/detail/fast_paths.hpp>
#include <weft/world/commands/detail/command_list.hpp>

namespace weft {

class Commands;

namespace detail {
class CommandQueue;
}

/// An entity that a queued spawn will make. Later commands of the same buffer take it in place of an
/// `Entity`, until the buffer is applied.
class Pending {
public:
    /// Queues `function(World&, Entity)`, which gets the real handle. It is skipped if the entity has died by
    /// then.
    template <class F>
    Pending then(F function) const;

private:
    friend Commands;
    Pending(Commands& buffer, std::uint32_t number, std::uint32_t epoch)
        : buffer_(&buffer), number_(number), epoch_(epoch) {}

    Commands* buffer_;
    std::uint32_t number_;
    std::uint32_t epoch_;
};

/// Changes to a world, queued for when no loop is running. They apply in order: those of a system at the end
/// of its stage, and those of `World::each` or a hook before the outermost call returns. A command whose
/// entity has died by then is skipped and counted.
///
/// One thread at a time may use a buffer. Each piece of a parallel system has its own.
///
/// @code
/// world.each([](weft::Entity entity, const Health& health, weft::Commands& commands) {
///     if (health.points > 0) return;
///     commands.despawn(entity);
///     commands.spawn(Grave{});
/// });
/// @endcode
class Commands {
public:
    /// An `Entity` or a `Pending`.
    class Target {
    public:
        /// An entity that exists.
        Target(Entity entity) : entity_(detail::generation_of(entity) != 0 ? entity : Entity{}) {}
        /// One that will.
        Target(Pending pending)
            : entity_(detail::make_entity(pending.number_, 0)),
              buffer_(pending.buffer_),
              epoch_(pending.epoch_) {}

    private:
        friend Commands;
        Entity entity_;
        const Commands* buffer_ = nullptr;
        std::uint32_t epoch_ = 0;
    };

    /// A buffer of your own, which `apply` applies. Null stands for the default memory resource.
    explicit Commands(std::pmr::memory_resource* memory = nullptr);

    /// Queues `World::spawn`. The handle is issued when the command applies.
    template <class... Ts>
    Pending spawn(Ts... values) {
        return queue_spawn<Ts...>(std::move(values)...);
    }
    /// @private The same for a large value, which is kept off the stack.
    template <class T, class... Ts>
        requires detail::AnyLarge<T, Ts...>
    Pending spawn(T&& first, Ts&&... others) {
        return queue_spawn<std::remove_cvref_t<T>, std::remove_cvref_t<Ts>...>(std::forward<T>(first),
                                                                               std::forward<Ts>(others)...);
    }

    /// Queues `World::set`.
    template <class... Ts>
    void set(Target target, Ts... values) {
        queue_set<Ts...>(target, std::move(values)...);
    }
    /// @private The same for a large value, which is kept off the stack.
    template <class T, class... Ts>
        requires detail::AnyLarge<T, Ts...>
    void set(Target target, T&& first, Ts&&... others) {
        queue_set<std::remove_cvref_t<T>, std::remove_cvref_t<Ts>...>(target, std::forward<T>(first),
                                                                      std::forward<Ts>(others)...);
    }

    /// Queues `World::remove`.
    template <class T, class... Others>
    void remove(Target target) {
        if constexpr (detail::check_components<T, Others...>()) {
            queue<T, Others...>([entity = aim(target)](detail::Applying& at) mutable {
                if (at.resolve(entity)) detail::remove<T, Others...>(at.mutator, entity);
            });
        }
    }

    /// Queues `World::switch_off`. It does nothing if the entity lacks the component by then.
    template <class T>
    void switch_off(Target target) {
        queue_switch<T>(target, false);
    }

    /// Queues `World::switch_on`. It does nothing if the entity lacks the component by then.
    template <class T>
    void switch_on(Target target) {
        queue_switch<T>(target, true);
    }

    /// Queues `World::despawn`.
    void despawn(Target target) {
        queue([entity = aim(target)](detail::Applying& at) mutable {
            if (at.resolve(entity)) detail::despawn(at.mutator, entity);
        });
    }

    /// Queues `World::link`. It is skipped if either end has died.
    template <class Kind>
    void link(Target source, Target target) {
        queue([from = aim(source), to = aim(target)](detail::Applying& at) mutable {
            if (at.resolve(from) && at.resolve(to)) detail::link_with_default<Kind>(at.mutator, from, to);
        });
    }

    /// Queues `World::link` with the link's data. It is skipped if either end has died.
    template <detail::LinkValue Kind>
    void link(Target source, Target target, Kind data) {
        queue([from = aim(source), to = aim(target),
               own = detail::Held<Kind>(std::move(data))](detail::Applying& at) mutable {
            if (at.resolve(from) && at.resolve(to))
                detail::link_with(at.mutator, from, to, static_cast<Kind&>(own));
        });
    }

    /// Queues `World::unlink` of one link. It is skipped if either end has died.
    template <class Kind>
    void unlink(Target source, Target target) {
        unlink(source, target, type_id<Kind>());
    }

    /// Queues `World::unlink`.
    template <class Kind>
    void unlink(Target source) {
        queue([from = aim(source)](detail::Applying& at) mutable {
            if (at.resolve(from)) detail::unlink(at.mutator, *detail::type_info<Kind>, from);
        });
    }

    /// Queues `update(T&)` on the entity's `T`, or on `initial` if it has none by then, and a `set` of the
    /// result. So several commands can add to one component that may not exist yet. A `T` that cannot be
    /// copied is updated in place, which is an error if it has a rule or an `on_set` hook.
    template <class T, class F>
    void upsert(Target target, T initial, F update);

    /// Queues `World::send`.
    template <class E>
    void send(E event) {
        static_assert(Component<E>, "An event must be a movable class or enum.");
        queue<E>([own = detail::Held<E>(std::move(event))](detail::Applying& at) mutable {
            detail::send_value(at.storage, *detail::type_info<E>, std::addressof(static_cast<E&>(own)));
        });
    }

    /// Queues `World::emit`.
    template <class S>
    void emit(S signal) {
        queue_signal(signal);
    }

    /// The same as `emit`, for programs in which Qt has made that word a macro.
    template <class S>
    void trigger(S signal) {
        queue_signal(signal);
    }

    /// Queues `function(World&)`.
    template <class F>
    void call(F function) {
        static_assert(std::is_invocable_v<F&, World&>, "commands.call() needs a function that takes World&.");
        queue([own = std::move(function)](detail::Applying& at) mutable { own(at.world()); });
    }

    /// Queues `World::spawn_values`. As in the calls below, the values are copied or moved at once.
    Pending spawn_values(std::span<const UntypedValue> values);
    /// Takes the values in braces.
    Pending spawn_values(std::initializer_list<UntypedValue> values);
    /// Queues `World::set_values`.
    void set_values(Target target, std::span<const UntypedValue> values);
    /// Takes the values in braces.
    void set_values(Target target, std::initializer_list<UntypedValue> values);
    /// Queues the untyped `World::remove`.
    void remove(Target target, TypeId type);
    /// Queues the untyped `World::link`. It is skipped if either end has died.
    void link(Target source, Target target, TypeId kind);
    /// Queues the untyped `World::link` with the link's data.
    void link(Target source, Target target, const UntypedValue& data);
    /// Queues the untyped `World::unlink` of one link.
    void unlink(Target source, Target target, TypeId kind);
    /// Queues the untyped `World::switch_off`.
    void switch_off(Target target, TypeId type) { queue_switch(target, type, false); }
    /// Queues the untyped `World::switch_on`.
    void switch_on(Target target, TypeId type) { queue_switch(target, type, true); }
    /// Queues the untyped `World::unlink`.
    void unlink(Target source, TypeId kind);
    /// Queues the untyped `World::send`.
    void send(UntypedValue event);
    /// Queues the untyped `World::emit`.
    void emit(UntypedValue signal) { queue_signal(signal); }

    /// Queues `App::switch_scene`, for a world that is a scene of an app.
    void switch_scene(std::string_view name);
    /// Queues `App::quit`, for a world that is a scene of an app.
    void quit();

    /// Applies a buffer of your own, empties it, and returns how many commands were skipped. If some throw,
    /// the rest still apply, and the first exception is rethrown.
    std::size_t apply(World& world);
    /// Destroys the commands without applying them.
    void clear() { list_.clear(); }

    /// How many commands are queued.
    [[nodiscard]] std::size_t size() const { return list_.size(); }
    /// Whether none is.
    [[nodiscard]] bool empty() const { return size() == 0; }

private:
    friend Pending;
    friend detail::CommandQueue;

    /// `Ts` are the types that the command changes, if that is all it does.
    template <class... Ts, class Command>
    void queue(Command command) {
        if constexpr (sizeof...(Ts) == 0 || !(detail::traits_of<Ts>.transient && ...))
            require_state_may_change();
        list_.push(std::move(command));
    }

    WEFT_INLINE void require_state_may_change() const {
        if (deferred_ != nullptr && !deferred_->transient_hook.empty()) fail_in_transient_hook();
    }

    template <class... Ts, class... Given>
    Pending queue_spawn(Given&&... values) {
        if constexpr (detail::check_components<Ts...>()) {
            queue([... own = detail::Held<Ts>(static_cast<Given&&>(values))](detail::Applying& at) mutable {
                // Small values are read before the table is written, which they might otherwise alias.
                const auto spawn_from = [&](detail::Passed<Ts>... taken) {
                    detail::spawn(at.mutator, taken...);
                };
                at.record_spawn([&] { spawn_from(std::move(static_cast<Ts&>(own))...); });
            });
        }
        return {*this, ++list_.spawns, list_.epoch};
    }

    template <class... Ts, class... Given>
    void queue_set(Target target, Given&&... values) {
        if constexpr (detail::check_components<Ts...>()) {
            queue<Ts...>([entity = aim(target), ... own = detail::Held<Ts>(static_cast<Given&&>(values))](
                             detail::Applying& at) mutable {
                if (at.resolve(entity)) detail::set(at.mutator, entity, static_cast<Ts&>(own)...);
            });
        }
    }

    template <class S>
    void queue_signal(S& signal) {
        static_assert(Component<S>, "A signal must be a movable class or enum.");
        queue([own = detail::Held<S>(std::move(signal))](detail::Applying& at) mutable {
            emit_value(at, *detail::type_info<S>, std::addressof(static_cast<S&>(own)));
        });
    }

    void queue_signal(UntypedValue& signal);

    template <class T>
    void queue_switch(Target target, bool on) {
        queue<T>([entity = aim(target), on](detail::Applying& at) mutable {
            if (at.resolve(entity)) detail::switch_to<T>(at.mutator, entity, on);
        });
    }
    void queue_switch(Target target, TypeId type, bool on);

    /// The handle that a command keeps for its target. A `Pending` must be of this buffer, and not yet
    /// applied.
    [[nodiscard]] Entity aim(Target target) const {
        if (target.buffer_ != nullptr && (target.buffer_ != this || target.epoch_ != list_.epoch))
            fail_stale();
        return target.entity_;
    }

    static void emit_value(detail::Applying& at, const detail::TypeInfo& type, const void* signal);
    static void require_no_set_hooks(detail::Applying& at, const detail::TypeInfo& type, Entity entity);
    [[noreturn]] WEFT_COLD void fail_in_transient_hook() const;
    [[noreturn]] WEFT_COLD static void fail_stale();

    detail::CommandList list_;
    /// Null unless this is the buffer that hooks are given.
    const detail::DeferredCommands* deferred_ = nullptr;
};

template <class F>
Pending Pending::then(F function) const {
    static_assert(std::is_invocable_v<F&, World&, Entity>,
                  "then() needs a function that takes (World&, Entity).");
    buffer_->queue([entity = buffer_->aim(*this), own = std::move(function)](detail::Applying& at) mutable {
        if (at.resolve(entity)) own(at.world(), Entity{entity});
    });
    return *this;
}

template <class T, class F>
void Commands::upsert(Target target, T initial, F update) {
    static_assert(!detail::traits_of<T>.indexed || detail::type_info<T>->traits.copyable,
                  "commands.upsert() cannot update an indexed type in place, so it must be copyable.");
    static_assert(detail::check_components<T>() && std::is_invocable_v<F&, T&>,
                  "commands.upsert(entity, initial, update) needs a function that takes T&.");
    queue<T>([entity = aim(target), first = detail::Held<T>(std::move(initial)),
              own = std::move(update)](detail::Applying& at) mutable {
        if (!at.resolve(entity)) return;
        const detail::Location location = detail::locate<T>(at.storage, entity);
        if (!location) {
            own(static_cast<T&>(first));
            return detail::set(at.mutator, entity, static_cast<T&>(first));
        }
        T& present = *location.column->as<T>(location.row);
        if constexpr (detail::type_info<T>->traits.copyable) {
            if (detail::traits_of<T>.indexed || location.column->store->watched) {
                detail::Held<T> changed(std::as_const(present));
                own(static_cast<T&>(changed));
                return detail::set(at.mutator, entity, static_cast<T&>(changed));
            }
        } else {
            require_no_set_hooks(at, *detail::type_info<T>, entity);
        }
        detail::Lock lock{at.storage};
        location.column->note_write(location.row, 1, at.storage.clock.now);
        own(present);
        lock.release();
    });
}

}  // namespace weft
