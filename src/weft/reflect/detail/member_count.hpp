#pragma once

// Tells at compile time whether a WEFT_FIELDS leaves out a member of an aggregate. An aggregate takes one
// initialiser for each member, so the list is short if the type takes more than the list accounts for.
// Where a type cannot be counted the list is trusted, so that a complete one is never refused.

#include <cstddef>
#include <type_traits>
#include <utility>

#include <weft/base/error.hpp>
#include <weft/reflect/type.hpp>

namespace weft::detail {

/// A listed member, by the type of its address. A static one is no part of any object.
template <class Address>
struct ListedMember {
    using Type = char;
    struct Owner {};
};
template <class Member, class Class>
struct ListedMember<Member Class::*> {
    using Type = Member;
    using Owner = Class;
};

/// Stands in for the address of a bit-field of `T`. Nothing tells whether it is inherited, so it counts as
/// one of `T`'s own, which can only make a list seem longer.
template <class T>
struct NoAddress {};
template <class T>
struct ListedMember<NoAddress<T>> {
    using Type = NoAddress<T>;
    using Owner = T;
};

/// Whether the members of `Part` take their initialisers one by one, as if they were those of `T`.
template <class Part, class T>
inline constexpr bool is_flattened =
    std::conjunction_v<std::is_base_of<Part, T>, std::is_aggregate<Part>, std::negation<std::is_empty<Part>>>;

template <class T>
struct Probe {
    /// Converts to any member, and to any base that is not flattened.
    struct Any {
        template <class Part>
            requires(!is_flattened<Part, T>)
        operator Part() const&& {
            fail("A Probe is only for counting members at compile time.");
        }
    };

    struct AnyBase {
        template <class Base>
            requires std::is_base_of_v<Base, T>
        operator Base() const&& {
            return Any{};
        }
    };

    /// Converts to a base that takes one initialiser and loses nothing: it is empty, or it is not an
    /// aggregate and some of its members are listed.
    template <class... Owners>
    struct WholeBase {
        template <class Base>
            requires(std::is_base_of_v<Base, T> && !is_flattened<Base, T> &&
                     (std::is_empty_v<Base> || ... || std::is_base_of_v<Owners, Base>))
        operator Base() const&& {
            return Any{};
        }
    };

    /// Only a type such as `std::any` can be made from it.
    struct Stranger {};

    /// Whether `T` takes so many initialisers, with an `Odd` as the one at `Position`.
    template <class Odd = Any, std::size_t Position = 0, std::size_t... Index>
    static constexpr bool takes(std::index_sequence<Index...>) {
        return requires { T{std::conditional_t<Index == Position, Odd, Any>{}...}; };
    }

    /// The least number of initialisers from `Count` on that `T` takes, or zero. It refuses too few if a
    /// later member has an explicit default constructor, or none.
    template <std::size_t Count, std::size_t Tries = 16>
    static constexpr std::size_t least_taken() {
        if constexpr (takes(std::make_index_sequence<Count>{})) {
            return Count;
        } else if constexpr (Tries == 0 || takes(std::index_sequence<>{})) {
            return 0;
        } else {
            return least_taken<Count + 1, Tries - 1>();
        }
    }

    /// Whether `takes_braces(List<T, Bases...>)` holds, with one of `Bases` for each direct base.
    template <class TakesBraces, class... Bases>
    static constexpr bool after_bases() {
        if constexpr (!requires { T{Bases{}..., AnyBase{}}; }) {
            return std::is_move_constructible_v<T> && TakesBraces{}(List<T, Bases...>{});
        } else if constexpr (sizeof...(Bases) < 16) {
            return after_bases<TakesBraces, Bases..., AnyBase>();
        } else {
            return false;
        }
    }
};

template <class T, class... Members>
struct MemberCount {
    /// How many initialisers the list accounts for in a `Part`. A built-in array takes one per element.
    template <class Part>
    static constexpr std::size_t listed_in() {
        std::size_t count = 0;
        if constexpr (std::is_array_v<Part>) {
            count = std::extent_v<Part> * listed_in<std::remove_extent_t<Part>>();
        } else if constexpr (is_flattened<Part, T>) {
            ((count += is_flattened<typename Members::Owner, Part> ? listed_in<typename Members::Type>() : 0),
             ...);
        } else {
            count = 1;
        }
        return count;
    }

    static constexpr bool has_bit_field = (std::is_same_v<typename Members::Type, NoAddress<T>> || ...);
    static constexpr bool has_base_as_member =
        (is_flattened<std::remove_all_extents_t<typename Members::Type>, T> || ...);

    /// How many of the listed initialisers are known to come after those of every base.
    static constexpr std::size_t after_every_base() {
        if (has_base_as_member || has_bit_field) return 0;
        return (std::size_t{0} + ... +
                (std::is_same_v<typename Members::Owner, T> ? listed_in<typename Members::Type>() : 0));
    }

    template <std::size_t Count, std::size_t... Position>
    static constexpr std::size_t whole_bases(std::index_sequence<Position...>) {
        using Probes = Probe<T>;
        using Base = typename Probes::template WholeBase<typename Members::Owner...>;
        constexpr std::make_index_sequence<Count> all;
        // What can be made from anything is a member, unless the list shows that there is such a base.
        constexpr bool has_class_base = (!std::is_aggregate_v<typename Members::Owner> || ...);
        return (std::size_t{0} + ... +
                (Probes::template takes<Base, Position>(all) &&
                 (has_class_base || !Probes::template takes<typename Probes::Stranger, Position>(all))));
    }

    /// Whether `T` takes an initialiser beyond those of the list and of its whole bases, of which `Bases`
    /// have been found. One probe settles it for a complete list of a type without such bases.
    template <std::size_t Bases = 0>
    static constexpr bool takes_more() {
        constexpr std::size_t wanted = listed_in<T>() + Bases + 1;
        constexpr std::size_t taken = Probe<T>::template least_taken<wanted>();
        if constexpr (taken == 0) {
            return false;
        } else if constexpr (whole_bases<taken>(std::make_index_sequence<wanted - after_every_base()>{}) <=
                             Bases) {
            return true;
        } else {
            return takes_more<Bases + 1>();
        }
    }
};

/// `TakesBraces` tells whether `T{Bases{}..., {}, ...}` may have one more `{}` than the list has names.
template <class T, class TakesBraces, class... Addresses>
constexpr bool has_more_members(List<void, Addresses...>, TakesBraces) {
    using Count = MemberCount<T, ListedMember<Addresses>...>;
    if constexpr (!std::is_aggregate_v<T> || std::is_union_v<T> || std::is_empty_v<T> ||
                  (Count::has_bit_field && Count::has_base_as_member)) {
        return false;
    } else if constexpr (Count::template listed_in<T>() <= 1024) {
        return Count::takes_more();
    } else {
        // Too many to count one by one. Braces count an array as one member, but do not look into bases, so
        // look also for more spare bytes than padding could take.
        return Probe<T>::template after_bases<TakesBraces>() ||
               (!Count::has_bit_field &&
                sizeof(T) > (std::size_t{0} + ... +
                             (sizeof(typename ListedMember<Addresses>::Type) + alignof(T) - 1)));
    }
}

}  // namespace weft::detail
