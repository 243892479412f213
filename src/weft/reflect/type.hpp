#pragma once

// A type as code that is compiled once sees it: its name, size and traits, and the functions that make, move,
// copy and destroy its values. Each C++ type has one constant `TypeInfo` in each binary, and `TypeId` is the
// public handle to it.

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>
#include <string_view>
#include <type_traits>
#include <typeinfo>
#include <utility>

#include <weft/base/detail/compiler.hpp>
#include <weft/reflect/detail/describer.hpp>
#include <weft/reflect/detail/name_of.hpp>
#include <weft/reflect/detail/reassignable.hpp>
#include <weft/reflect/link_traits.hpp>

/// Internal: makes argument-dependent lookup search the global namespace too.
struct WeftGlobalNamespace;

namespace weft {

class TypeId;

namespace detail {

struct DefinedType;

/// The parameter of `weft_describe`. Unlike a pointer, it keeps a class from inheriting a description.
template <class T, class = ::WeftGlobalNamespace>
struct Exactly {};

template <class T>
concept Described = requires { weft_describe(Exactly<T>{}); };

/// All that the compiled-once code knows about a type. Within one binary its address is the type's identity.
struct TypeInfo {
    std::string_view name;
    std::uint64_t name_hash = 0;
    /// The hash of the name up to its first `<`. Unlike `name_hash`, it is the same in every binary: g++
    /// spells a template's default arguments or leaves them out, as the first mention in a file did.
    std::uint64_t stem_hash = 0;
    /// Tells whether two spellings are one type. Null unless the name has a `<` and the build has RTTI.
    const std::type_info* rtti = nullptr;
    /// The executable or library that this record lives in; null for a type defined at run time.
    const void* binary = nullptr;
    /// Zero for a tag.
    std::size_t size = 0;
    std::size_t alignment = 1;
    /// For a tag, the address that stands in for all its values.
    void* tag = nullptr;
    /// With `sparse` and `copyable` worked out.
    Traits traits;

    /// Null if the type has no default constructor.
    void (*construct)(void* place) = nullptr;
    // The next three are null where copying bytes, or doing nothing, is right.
    void (*move)(void* place, void* from, const TypeInfo& type) = nullptr;
    void (*copy)(void* place, const void* from, const TypeInfo& type) = nullptr;
    void (*destroy)(void* value, const TypeInfo& type) = nullptr;
    /// Null unless the type has `WEFT_FIELDS`, or was defined with fields.
    Describe describe;
    /// Null for a type defined at run time. Ask `link_traits_of`.
    LinkTraits (*declared_link_traits)() = nullptr;
    /// Null for a C++ type.
    const DefinedType* defined = nullptr;
    /// Copies over living values, and reuses what they own. Null unless they own memory, and nothing else.
    void (*assign)(void* values, const void* from, std::size_t count) = nullptr;

    /// Whether it has a default constructor, or was defined at run time and so has a default value.
    [[nodiscard]] bool has_default() const { return construct != nullptr || binary == nullptr; }
    [[nodiscard]] bool trivial() const { return move == nullptr && copy == nullptr && destroy == nullptr; }
};

/// Whether two records stand for one type: the same record, or in different binaries the same name,
/// however its default arguments are spelled.
[[nodiscard]] bool same_type(const TypeInfo& a, const TypeInfo& b);
/// Whether the names are the same, or are two spellings of one name.
[[nodiscard]] bool same_name(const TypeInfo& a, const TypeInfo& b);

[[nodiscard]] LinkTraits link_traits_of(const TypeInfo& type);

/// Builds default values in uninitialised memory: all of them, or none if one throws.
void construct_values(const TypeInfo& type, void* place, std::size_t count);
void move_value(const TypeInfo& type, void* place, void* from);
/// Moves values to uninitialised memory, and leaves the originals for their owner to destroy.
void move_values(const TypeInfo& type, void* place, void* from, std::size_t count) noexcept;
/// Moves values to uninitialised memory and destroys the originals. `place` may overlap from below.
void relocate_values(const TypeInfo& type, void* place, void* from, std::size_t count) noexcept;
/// Copies values to uninitialised memory: all of them, or none if a copy throws.
void copy_values(const TypeInfo& type, void* place, const void* from, std::size_t count);
void destroy_values(const TypeInfo& type, void* values, std::size_t count) noexcept;

constexpr std::uint64_t hash_name(std::string_view name) {
    std::uint64_t hash = 0xCBF29CE484222325U;
    for (const char letter : name) hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001B3U;
    return hash ^ (hash >> 32U);
}

WEFT_PER_BINARY inline char this_binary = 0;

template <class T>
alignas(T) inline unsigned char tag_bytes[sizeof(T)];

/// Stands in for every value of a tag, which has no bytes to read or write.
template <class T>
T* tag_value() {
    return reinterpret_cast<T*>(tag_bytes<std::remove_const_t<T>>);
}

/// It is a function, and not constexpr, so that naming a type does not yet fix its `link_traits`.
template <class T>
LinkTraits declared_link_traits() {
    return link_traits<T>;
}

template <class T>
constexpr TypeInfo make_type_info() {
    static_assert(!traits<T>.indexed || (traits<T>.immutable && (Described<T> || is_tag<T>)),
                  "An indexed type must also be .immutable, so that every change passes the index, and have "
                  "WEFT_FIELDS, which says when two values are equal.");
    static_assert(!traits<T>.hides || !(is_sparse<T> || traits<T>.switchable),
                  "A type that .hides hides whole tables, so it cannot be sparse, transient or switchable.");
    TypeInfo type;
    type.name = name_of<T>();
    type.stem_hash = type.name_hash = hash_name(type.name);
    if constexpr (constexpr std::size_t bracket = name_of<T>().find('<'); bracket != std::string_view::npos) {
        type.stem_hash = hash_name(type.name.substr(0, bracket));
        type.rtti = WEFT_RTTI_OF(T);
    }
    type.binary = &this_binary;
    type.size = is_tag<T> ? 0 : sizeof(T);
    type.alignment = alignof(T);
    if constexpr (is_tag<T>) type.tag = tag_bytes<T>;
    type.declared_link_traits = declared_link_traits<T>;
    type.traits = traits<T>;
    type.traits.sparse = is_sparse<T>;
    type.traits.copyable = traits<T>.copyable && std::is_copy_constructible_v<T>;
    if constexpr (std::is_default_constructible_v<T>) {
        type.construct = []([[maybe_unused]] void* place) {
            if constexpr (!is_tag<T>) ::new (place) T();
        };
    }
    if constexpr (!std::is_trivially_copyable_v<T>) {
        type.move = [](void* place, void* from, const TypeInfo&) {
            ::new (place) T(std::move(*static_cast<T*>(from)));
        };
        type.destroy = [](void* value, const TypeInfo&) { static_cast<T*>(value)->~T(); };
        if constexpr (traits<T>.copyable && std::is_copy_constructible_v<T>) {
            type.copy = [](void* place, const void* from, const TypeInfo&) {
                ::new (place) T(*static_cast<const T*>(from));
            };
            if constexpr (is_reassignable<T>()) {
                type.assign = [](void* values, const void* from, std::size_t count) {
                    for (std::size_t i = 0; i < count; ++i)
                        static_cast<T*>(values)[i] = static_cast<const T*>(from)[i];
                };
            }
        }
    }
    if constexpr (Described<T>) {
        type.describe = +[]() -> const Description& { return weft_describe(Exactly<T>{}); };
    }
    return type;
}

template <class T>
inline constexpr TypeInfo type_record = make_type_info<T>();

template <class T>
inline constexpr const TypeInfo* type_info = &type_record<std::remove_const_t<T>>;

/// The record behind an id. An error for the null id.
[[nodiscard]] const TypeInfo& info_of(TypeId type);

}  // namespace detail

/// Names a type at run time, for tools and language bindings. The id of a C++ type is good in every world;
/// that of a type from `World::define_type` lasts as long as that world.
class TypeId {
public:
    /// The null id, which tests false. Asking for its name, size, alignment or traits is an error.
    constexpr TypeId() = default;
    /// @private Use `type_id<T>()`.
    constexpr explicit TypeId(const detail::TypeInfo* info) : info_(info) {}

    /// The name as the compiler spells it, such as "game::Health". It lasts as long as the id is good.
    [[nodiscard]] std::string_view name() const { return detail::info_of(*this).name; }
    /// Bytes per value: zero for a tag.
    [[nodiscard]] std::size_t size() const { return detail::info_of(*this).size; }
    /// The alignment of a value.
    [[nodiscard]] std::size_t alignment() const { return detail::info_of(*this).alignment; }
    /// The traits in effect.
    [[nodiscard]] Traits traits() const { return detail::info_of(*this).traits; }
    /// How it behaves as a kind of link.
    [[nodiscard]] LinkTraits link_traits() const { return detail::link_traits_of(detail::info_of(*this)); }
    /// Whether a `Value` can show it: it has `WEFT_FIELDS` or the like, or is a tag.
    [[nodiscard]] bool described() const { return size() == 0 || detail::info_of(*this).describe; }
    /// The bytes from the start of a value to one of its fields. An error if it has no field of that name.
    [[nodiscard]] std::size_t offset_of(std::string_view field) const;

    /// Whether the id is not null.
    constexpr explicit operator bool() const { return info_ != nullptr; }

    /// Whether both name one type, in the same binary or across a host and its plugins.
    friend bool operator==(TypeId a, TypeId b) {
        return a.info_ == b.info_ || (a && b && detail::same_type(*a.info_, *b.info_));
    }

private:
    friend const detail::TypeInfo& detail::info_of(TypeId type);
    friend struct std::hash<TypeId>;

    const detail::TypeInfo* info_ = nullptr;
};

/// The id of `T`.
template <Component T>
[[nodiscard]] constexpr TypeId type_id() {
    return TypeId{detail::type_info<T>};
}

}  // namespace weft

/// Lets `TypeId` be the key of an unordered container.
template <>
struct std::hash<weft::TypeId> {
    /// Equal for equal ids, across a host and its plugins too.
    std::size_t operator()(weft::TypeId type) const noexcept {
        return type ? static_cast<std::size_t>(type.info_->stem_hash + type.info_->size) : 0;
    }
};
