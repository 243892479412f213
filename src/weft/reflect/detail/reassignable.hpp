#pragma once

// Finds the types that a snapshot may copy by assigning to its old values, which reuses the memory that they
// own. `std::is_copy_assignable` cannot tell: a vector claims to be assignable even if its elements are not,
// and then fails to compile. So this looks inside, and accepts only what it can see through: plain data,
// ordered standard containers, and aggregates of those. Such values own nothing but memory, so no program
// can tell which way they were copied.

#include <cstddef>
#include <type_traits>

#include <weft/reflect/detail/name_of.hpp>

namespace weft::detail {

template <class T, int Depth = 8>
constexpr bool is_reassignable();

template <class T>
concept IsOrdered = requires {
    typename T::key_compare;
    typename T::node_type;
};
template <class T>
concept IsHashed = requires { typename T::hasher; };

/// Converts to any member that is reassignable. For the rest it is an error, so that no brace is elided.
template <int Depth>
struct ReassignableMember {
    template <class Member>
        requires(is_reassignable<Member, Depth>())
    operator Member() const&& {
        return *static_cast<Member*>(never_read);
    }
    template <class Member>
        requires(!is_reassignable<Member, Depth>())
    operator Member() const&& = delete;

    void* never_read;
};

template <class T, int Depth, class... Members>
constexpr bool has_reassignable_members() {
    if constexpr (sizeof...(Members) < 32 && requires { T{Members{}..., ReassignableMember<Depth>{}}; }) {
        return has_reassignable_members<T, Depth, Members..., ReassignableMember<Depth>>();
    } else {
        return sizeof...(Members) != 0 && !requires { T{Members{}..., {}}; };
    }
}

template <class T, int Depth>
constexpr bool is_reassignable() {
    if constexpr (Depth == 0 || !std::is_copy_assignable_v<T> || std::is_union_v<T> || IsHashed<T>) {
        return false;
    } else if constexpr (std::is_trivially_copyable_v<T>) {
        return true;
    } else if constexpr (!name_of<T>().starts_with("std::")) {
        // A struct with a destructor or an assignment of its own has no move constructor. So if it owns
        // memory its move may throw, and if not, its copy is trivial.
        if constexpr (std::is_aggregate_v<T> && std::is_nothrow_move_constructible_v<T> &&
                      !std::is_trivially_copy_constructible_v<T>) {
            return has_reassignable_members<T, Depth - 1>();
        }
        return false;
    } else if constexpr (IsOrdered<T> && requires { typename T::mapped_type; }) {
        return std::is_trivially_copy_assignable_v<typename T::key_compare> &&
               is_reassignable<typename T::key_type, Depth - 1>() &&
               is_reassignable<typename T::mapped_type, Depth - 1>();
    } else if constexpr (IsOrdered<T>) {
        return std::is_trivially_copy_assignable_v<typename T::key_compare> &&
               is_reassignable<typename T::key_type, Depth - 1>();
    } else if constexpr (requires(T& pair) {
                             typename T::first_type;
                             typename T::second_type;
                             pair.swap(pair);
                         }) {
        return is_reassignable<typename T::first_type, Depth - 1>() &&
               is_reassignable<typename T::second_type, Depth - 1>();
    } else if constexpr (requires(T& holder) {
                             typename T::value_type;
                             holder.swap(holder);
                         }) {
        return is_reassignable<typename T::value_type, Depth - 1>();
    }
    return false;
}

}  // namespace weft::detail
