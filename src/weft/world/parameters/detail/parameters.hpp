#pragma once

// What each type of parameter means, and how its argument is made. A parameter is either a term of the
// function's query, which differs per entity, or has a specialisation of `Shared`. Any other type gets a
// `static_assert` that says what to write instead.

#include <cstddef>
#include <optional>
#include <type_traits>

#include <weft/query/pattern/matcher.hpp>
#include <weft/query/query.hpp>
#include <weft/world/commands/commands.hpp>
#include <weft/world/parameters/events.hpp>
#include <weft/world/parameters/links.hpp>
#include <weft/world/parameters/resources.hpp>
#include <weft/world/routines/detail/routine.hpp>
#include <weft/world/stock/time.hpp>

namespace weft::detail {

/// A parameter whose argument is the same for every entity. `Bare` has no const or reference.
template <class Bare>
struct Shared;

template <class T>
struct Shared<Res<T>> {
    static_assert(Component<T>, "A resource must be a movable class or enum. Wrap a number in a struct.");
    static constexpr Parameter info{
        .source = Source::resource, .writes = !std::is_const_v<Accessed<T>>, .type = type_info<T>};
    static Res<T> make(void* bound, const Call&) {
        return Res<T>{*static_cast<T*>(static_cast<ResourceSlot*>(bound)->require())};
    }
};

template <class T>
struct Shared<Optional<Res<T>>> {
    static constexpr Parameter info = Shared<Res<T>>::info;
    static Optional<Res<T>> make(void* bound, const Call&) {
        return Optional<Res<T>>{static_cast<T*>(static_cast<ResourceSlot*>(bound)->find())};
    }
};

template <class... Xs>
struct Shared<Query<Xs...>> {
    static constexpr Parameter info{
        .source = Source::query, .writes = QueryShape<Xs...>::writes, .query = &spec_of<Xs...>};
    static Query<Xs...> make(void* bound, const Call& call) {
        Matches& matches = *static_cast<Matches*>(bound);
        matches.refresh();
        return Query<Xs...>{Viewpoint{matches, call.window}};
    }
};

template <>
struct Shared<Commands> {
    static constexpr Parameter info{.source = Source::commands, .writes = true};
    static Commands& make(void* bound, const Call&) { return *static_cast<Commands*>(bound); }
};

template <>
struct Shared<World> {
    static constexpr Parameter info{.source = Source::world, .writes = true};
    static World& make(void* bound, const Call&) { return **static_cast<World**>(bound); }
};

template <class E>
struct Shared<EventReader<E>> {
    static_assert(Component<E> && !std::is_const_v<E>,
                  "An event must be a movable class or enum, without const.");
    static constexpr Parameter info{.source = Source::reader, .type = type_info<E>};
    static EventReader<E> make(void* bound, const Call&) {
        return EventReader<E>{*static_cast<Reader*>(bound)};
    }
};

template <class T>
struct Shared<Removed<T>> {
    static_assert(traits_of<T>.tracked,
                  "Removed<T> needs a tracked type: "
                  "template <> inline constexpr weft::Traits weft::traits<T>{.tracked = true};");
    static constexpr Parameter info{.source = Source::removals, .type = type_info<T>};
    static Removed<T> make(void* bound, const Call&) { return Removed<T>{*static_cast<Reader*>(bound)}; }
};

template <class E>
struct Shared<EventWriter<E>> {
    static_assert(Component<E> && !std::is_const_v<E>,
                  "An event must be a movable class or enum, without const.");
    static constexpr Parameter info{.source = Source::writer, .writes = true, .type = type_info<E>};
    static EventWriter<E> make(void* bound, const Call&) {
        return EventWriter<E>{*static_cast<Values*>(bound)};
    }
};

template <class Kind>
struct Shared<Links<Kind>> {
    static constexpr Parameter info{
        .source = Source::links, .link = checked_link_traits<Kind>(), .type = type_info<Kind>};
    static Links<Kind> make(void* bound, const Call&) { return Links<Kind>{*static_cast<LinkStore*>(bound)}; }
};

template <class Kind>
struct Shared<LinkData<Kind>> {
    static constexpr Parameter info{.source = Source::link_data,
                                    .writes = !std::is_const_v<Accessed<Kind>>,
                                    .link = checked_link_traits<std::remove_const_t<Kind>>(),
                                    .type = type_info<Kind>};
    static LinkData<Kind> make(void* bound, const Call&) {
        return LinkData<Kind>{*static_cast<LinkStore*>(bound)};
    }
};

template <>
struct Shared<Matcher> {
    static constexpr Parameter info{.source = Source::patterns};
    static Matcher make(void* bound, const Call&) { return Matcher{*static_cast<QueryCache*>(bound)}; }
};

template <class T>
struct Shared<Local<T>> {
    static_assert(std::is_default_constructible_v<T> && std::is_move_constructible_v<T>,
                  "A Local<T> starts as T{} and is kept in the world, so T must be default-constructible and "
                  "movable.");
    static constexpr Parameter info{.source = Source::local, .type = type_info<T>};
    static Local<T> make(void* bound, const Call&) {
        return Local<T>{
            *static_cast<T*>(is_tag<T> ? type_info<T>->tag : static_cast<Values*>(bound)->data())};
    }
};

template <class P>
concept IsShared = requires { Shared<std::remove_cvref_t<P>>::info; };

template <class T>
inline constexpr bool is_filter = is_far_filter<T>;
template <class T>
inline constexpr bool is_filter<Added<T>> = true;
template <class T>
inline constexpr bool is_filter<Changed<T>> = true;

template <template <class...> class, class>
inline constexpr bool is_instance = false;
template <template <class...> class Template, class... Ts>
inline constexpr bool is_instance<Template, Template<Ts...>> = true;

/// The ways of asking for an optional resource that come to mind and are not Weft's.
template <class>
inline constexpr bool resembles_optional_resource = false;
template <class T>
inline constexpr bool resembles_optional_resource<std::optional<Res<T>>> = true;
template <class T>
inline constexpr bool resembles_optional_resource<Res<T>*> = true;

/// The query term for a parameter of a per-entity system, or void after a `static_assert` has failed.
template <class P>
constexpr auto term_for() {
    using Bare = std::remove_cvref_t<P>;
    using Pointee = std::remove_pointer_t<Bare>;
    constexpr bool by_mutable_reference = std::is_same_v<P, Bare&>;
    constexpr bool handle = std::is_same_v<Bare, Entity> || is_instance<Mut, Bare> ||
                            is_instance<Via, Bare> || is_instance<Inherited, Bare>;
    if constexpr (is_filter<Bare> || (handle && !by_mutable_reference)) {
        return std::type_identity<Bare>{};
    } else if constexpr (handle) {
        static_assert(never<P>, "Take Entity and Mut<T> by value, and so Via and Inherited.");
    } else if constexpr (std::is_same_v<std::remove_const_t<Pointee>, Time> ||
                         std::is_floating_point_v<Bare>) {
        static_assert(never<P>, "For the time, take weft::Res<const weft::Time> and read time->delta.");
    } else if constexpr (resembles_optional_resource<Bare>) {
        static_assert(never<P>, "For a resource that may be absent, take weft::Optional<weft::Res<T>>.");
    } else if constexpr (is_instance<Optional, Bare>) {
        static_assert(never<P>, "In a system, write an optional component as T* or const T*.");
    } else if constexpr (!Component<Pointee> || IsShared<Pointee>) {
        static_assert(
            never<P>,
            "This parameter means nothing to Weft. A system takes components (T&, const T&, T*), "
            "Entity, filters, Query, Res, Local, Links, LinkData, Matcher, event readers and writers, "
            "Commands& or World&.");
    } else if constexpr (traits_of<Pointee>.immutable &&
                         (by_mutable_reference || std::is_same_v<Bare, std::remove_const_t<Pointee>*>)) {
        static_assert(never<P>, "This component is immutable. Take it as const, and change it with set().");
    } else if constexpr (std::is_pointer_v<Bare>) {
        return std::type_identity<Optional<Pointee>>{};
    } else if constexpr (std::is_lvalue_reference_v<P>) {
        return std::type_identity<std::remove_reference_t<P>>{};
    } else if constexpr (is_tag<Bare> && !std::is_reference_v<P>) {
        return std::type_identity<const Bare>{};
    } else {
        static_assert(
            never<P>,
            "A component taken by value is a copy, and writes to it would be lost. Take const T& to "
            "read it or T& to write it.");
    }
}

/// One parameter as written: its description, its query term if it has one, and the way to fetch it.
template <class P>
struct Param {
    static constexpr bool valid = !std::is_void_v<decltype(term_for<P>())>;
    using Term = typename std::conditional_t<valid, decltype(term_for<P>()), std::type_identity<void>>::type;
    static constexpr Parameter info{};

    static auto fetch([[maybe_unused]] const Call& call, [[maybe_unused]] std::size_t position) {
        if constexpr (is_filter<Term>) {
            return FetchSame<Term>{};
        } else {
            return typename TermOf<Term>::Fetch{*call.rows, position, call.window.stamp};
        }
    }
};

template <IsShared P>
struct Param<P> {
    using Own = Shared<std::remove_cvref_t<P>>;
    using Value = decltype(Own::make(nullptr, Call{}));
    using Term = void;

    static constexpr bool valid = !std::is_reference_v<Value> || std::is_lvalue_reference_v<P>;
    static_assert(valid, "Take Commands and World by reference: Commands&, World& or const World&.");

    static constexpr Parameter info = [] {
        Parameter own = Own::info;
        if (own.source == Source::world) own.writes = !std::is_const_v<std::remove_reference_t<P>>;
        return own;
    }();

    static FetchSame<Value> fetch(const Call& call, std::size_t position) {
        return {{}, Own::make(call.bound[position], call)};
    }
};

}  // namespace weft::detail
