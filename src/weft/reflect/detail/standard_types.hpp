#pragma once

// The descriptions of the types that need no macro: numbers, strings, handles and the standard library's
// containers. A type whose header the core does not include is recognised by its template's parameters and by
// its members. A program's own description of any of them comes first.

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include <weft/base/entity.hpp>
#include <weft/base/inline_vector.hpp>
#include <weft/reflect/detail/describe.hpp>

namespace weft::detail {

template <class T>
constexpr Description describe_stock();

template <class T, class Element, std::size_t Length>
constexpr Description describe_array() {
    Description type = describe_as<T>(Shape::array);
    type.element = description_of<Element>;
    type.length = Length;
    type.count = [](const void*) { return Length; };
    type.data = [](void* value) { return value; };
    return type;
}

template <class Element, std::size_t Length>
constexpr Description describe_container(List<Element[Length]>) {
    return describe_array<Element[Length], Element, Length>();
}

template <class Element, std::size_t Length>
constexpr Description describe_container(List<std::array<Element, Length>>) {
    return describe_array<std::array<Element, Length>, Element, Length>();
}

template <class T>
constexpr Description describe_vector() {
    using Element = typename T::value_type;
    Description type = describe_as<T>(Shape::vector);
    type.element = description_of<Element>;
    type.count = [](const void* value) -> std::size_t { return static_cast<const T*>(value)->size(); };
    if constexpr (requires(T& vector) { vector.data(); }) {
        type.data = [](void* value) -> void* { return static_cast<T*>(value)->data(); };
    } else {
        type.visit = [](void* value, void* context, Description::VisitEntry visitor) {
            for (Element& element : *static_cast<T*>(value))
                visitor(context, nullptr, WEFT_DETAIL_ADDRESS(element));
        };
    }
    if constexpr (std::is_default_constructible_v<Element>) {
        type.resize = [](void* value, std::size_t count) { static_cast<T*>(value)->resize(count); };
    }
    return type;
}

template <class Element, std::size_t Capacity>
constexpr Description describe_container(List<InlineVector<Element, Capacity>>) {
    Description type = describe_vector<InlineVector<Element, Capacity>>();
    type.length = Capacity;
    return type;
}

/// A deque or a list.
template <template <class, class> class Sequence, class Element, class Allocator>
    requires requires(Sequence<Element, Allocator>& sequence) {
        requires std::is_same_v<typename Sequence<Element, Allocator>::allocator_type, Allocator>;
        sequence.emplace_front();
        sequence.pop_back();
    }
constexpr Description describe_container(List<Sequence<Element, Allocator>>) {
    using T = Sequence<Element, Allocator>;
    Description type = describe_vector<T>();
    if constexpr (requires(T& deque) { deque[0]; }) {
        // As in libstdc++, whose empty deque is the largest: a block, and a table of eight blocks.
        type.empty_size = 512 + 64;
    } else {
        type.node_size = 16;
    }
    return type;
}

/// The bytes of a trivially copyable `T`, at any address.
template <class T>
struct BytesOf {
    operator T() const {
        // The union keeps a default constructor from running.
        union Room {
            Room() {}
            T value;
        } room;
        std::memcpy(WEFT_DETAIL_ADDRESS(room.value), bytes, sizeof bytes);
        return room.value;
    }

    std::byte bytes[sizeof(T)];
};

/// Makes `Description::assign_bytes` for a `std::vector`. Both of its ways are quicker than making default
/// elements to overwrite. A compiler vectorises the first only for elements that fit a register, so larger
/// ones go through an aligned buffer that stays in the cache.
template <class T, class Element = typename T::value_type>
void assign_bytes_to(void* value, const std::byte* bytes, std::size_t count) {
    T& vector = *static_cast<T*>(value);
    // A constructor that takes any type at all would come before the conversion.
    if constexpr (8 % sizeof(Element) == 0 && !std::is_constructible_v<Element, const List<Element>&>) {
        const auto* first = reinterpret_cast<const BytesOf<Element>*>(bytes);
        T(first, first + count, vector.get_allocator()).swap(vector);
    } else {
        vector.clear();
        vector.reserve(count);
        constexpr std::size_t most = largest_on_stack / sizeof(Element);
        alignas(64) alignas(Element) std::byte buffer[most * sizeof(Element)];
        while (count > 0) {
            const std::size_t chunk = count < most ? count : most;
            // Copying the bytes of trivially copyable values brings them to life.
            const auto* first =
                static_cast<const Element*>(std::memcpy(buffer, bytes, chunk * sizeof(Element)));
            vector.insert(vector.end(), first, first + chunk);
            bytes += chunk * sizeof(Element);
            count -= chunk;
        }
    }
}

template <class Element, class Allocator>
constexpr Description describe_container(List<std::vector<Element, Allocator>>) {
    using T = std::vector<Element, Allocator>;
    if constexpr (std::is_same_v<Element, bool>) {
        // Its elements have no addresses, so it goes through a vector whose elements do.
        enum class Flag : bool {};
        return describe_conversion<T>(
            [](const T& bits) {
                std::vector<Flag> flags;
                for (const bool bit : bits) flags.push_back(Flag{bit});
                return flags;
            },
            [](const std::vector<Flag>& flags) {
                T bits;
                for (const Flag flag : flags) bits.push_back(flag == Flag{true});
                return bits;
            });
    } else {
        Description type = describe_vector<T>();
        if constexpr (std::is_trivially_copyable_v<Element> && !AnyLarge<Element> &&
                      std::is_trivially_copy_constructible_v<Element> &&
                      std::is_trivially_move_constructible_v<Element> &&
                      std::is_trivially_copy_assignable_v<Element> &&
                      std::is_trivially_move_assignable_v<Element>)
            type.assign_bytes = assign_bytes_to<T>;
        return type;
    }
}

template <class Element>
constexpr Description describe_container(List<std::optional<Element>>) {
    using T = std::optional<Element>;
    Description type = describe_as<T>(Shape::optional);
    type.element = description_of<Element>;
    type.count = [](const void* value) -> std::size_t { return static_cast<const T*>(value)->has_value(); };
    type.data = [](void* value) -> void* {
        T& optional = *static_cast<T*>(value);
        return optional ? WEFT_DETAIL_ADDRESS(*optional) : nullptr;
    };
    if constexpr (std::is_default_constructible_v<Element>) {
        type.resize = [](void* value, std::size_t count) {
            T& optional = *static_cast<T*>(value);
            if (count == 0) return optional.reset();
            if (!optional) optional.emplace();
        };
    }
    return type;
}

/// Whether a map or a set takes a key twice. Its `insert` then has no failure to report.
template <class T>
concept RepeatsKeys = requires(T& keyed, typename T::value_type (&make)()) {
    requires std::is_same_v<decltype(keyed.insert(make())), typename T::iterator>;
};

/// Makes `Description::rekey` for a set or a map. It moves the nodes, so it allocates and copies nothing.
template <class T>
constexpr decltype(Description::rekey) rekey_of() {
    if constexpr (requires(T& old) { T(old.key_comp(), old.get_allocator()).extract(old.begin()); }) {
        return [](void* value, void* context, Description::VisitEntry visitor) {
            T& container = *static_cast<T*>(value);
            T old(container.key_comp(), container.get_allocator());
            old.swap(container);
            while (!old.empty()) {
                auto node = old.extract(old.begin());
                if constexpr (requires { node.key(); }) {
                    visitor(context, nullptr, WEFT_DETAIL_ADDRESS(node.key()));
                } else {
                    visitor(context, nullptr, WEFT_DETAIL_ADDRESS(node.value()));
                }
                container.insert(container.end(), std::move(node));
            }
        };
    } else if constexpr (requires(T& map, typename T::key_type key) {
                             requires std::is_default_constructible_v<typename T::mapped_type>;
                             requires std::is_copy_constructible_v<typename T::key_type>;
                             map.try_emplace(std::move(key)).first->second = std::move(map.at(key));
                             T(std::move(map));
                         }) {
        // A map without nodes is filled anew.
        return [](void* value, void* context, Description::VisitEntry visitor) {
            T& map = *static_cast<T*>(value);
            T old(std::move(map));
            map.clear();  // NOLINT(bugprone-use-after-move)
            for (auto&& entry : old) {
                typename T::key_type key(entry.first);
                visitor(context, nullptr, WEFT_DETAIL_ADDRESS(key));
                const auto [place, added] = map.try_emplace(std::move(key));
                if (added) place->second = std::move(entry.second);
            }
        };
    } else {
        return nullptr;
    }
}

/// What maps and sets have in common.
template <class T>
constexpr Description describe_keyed(Shape shape) {
    using Key = typename T::key_type;
    Description type = describe_as<T>(shape);
    type.key = description_of<Key>;
    type.node_size = 32;
    type.count = [](const void* keyed) -> std::size_t { return static_cast<const T*>(keyed)->size(); };
    type.resize = [](void* keyed, std::size_t) { static_cast<T*>(keyed)->clear(); };
    type.rekey = rekey_of<T>();
    type.erase = [](void* keyed, const void* key) {
        static_cast<T*>(keyed)->erase(*static_cast<const Key*>(key));
    };
    return type;
}

template <class T>
concept OrderedMap = requires(T map, typename T::key_type key) {
    typename T::key_compare;
    typename T::mapped_type;
    map.at(key);
};

template <class T>
constexpr Description describe_map() {
    using Key = typename T::key_type;
    Description type = describe_keyed<T>(Shape::map);
    type.element = description_of<typename T::mapped_type>;
    type.repeats_keys = !OrderedMap<T>;
    type.visit = [](void* map, void* context, Description::VisitEntry visitor) {
        for (auto&& entry : *static_cast<T*>(map))
            visitor(context, WEFT_DETAIL_ADDRESS(entry.first), WEFT_DETAIL_ADDRESS(entry.second));
    };
    if constexpr (std::is_default_constructible_v<typename T::mapped_type>) {
        type.insert = [](void* place, void* key) -> void* {
            T& map = *static_cast<T*>(place);
            if constexpr (OrderedMap<T>) {
                const auto [entry, added] = map.try_emplace(std::move(*static_cast<Key*>(key)));
                return added ? WEFT_DETAIL_ADDRESS(entry->second) : nullptr;
            } else {
                const auto entry =
                    map.emplace(std::piecewise_construct,
                                std::forward_as_tuple(std::move(*static_cast<Key*>(key))), std::tuple<>{});
                return WEFT_DETAIL_ADDRESS(entry->second);
            }
        };
    }
    return type;
}

template <OrderedMap T>
constexpr Description describe_container(List<T>) {
    return describe_map<T>();
}

/// A multimap.
template <template <class, class, class, class> class Map, class Key, class Mapped, class Order,
          class Allocator>
    requires(std::is_same_v<typename Map<Key, Mapped, Order, Allocator>::key_compare, Order> &&
             std::is_same_v<typename Map<Key, Mapped, Order, Allocator>::mapped_type, Mapped> &&
             !OrderedMap<Map<Key, Mapped, Order, Allocator>> &&
             RepeatsKeys<Map<Key, Mapped, Order, Allocator>>)
constexpr Description describe_container(List<Map<Key, Mapped, Order, Allocator>>) {
    return describe_map<Map<Key, Mapped, Order, Allocator>>();
}

/// A set or a multiset.
template <template <class, class, class> class Set, class Key, class Order, class Allocator>
    requires(std::is_same_v<typename Set<Key, Order, Allocator>::key_compare, Order> &&
             std::is_same_v<typename Set<Key, Order, Allocator>::value_type, Key>)
constexpr Description describe_container(List<Set<Key, Order, Allocator>>) {
    using T = Set<Key, Order, Allocator>;
    Description type = describe_keyed<T>(Shape::set);
    type.element = type.key;
    type.repeats_keys = RepeatsKeys<T>;
    type.visit = [](void* set, void* context, Description::VisitEntry visitor) {
        for (const Key& key : *static_cast<T*>(set))
            visitor(context, WEFT_DETAIL_ADDRESS(key), WEFT_DETAIL_ADDRESS(key));
    };
    type.insert = [](void* place, void* key) -> void* {
        T& set = *static_cast<T*>(place);
        const std::size_t before = set.size();
        const auto element = set.insert(set.end(), std::move(*static_cast<Key*>(key)));
        return set.size() != before ? WEFT_DETAIL_ADDRESS(*element) : nullptr;
    };
    return type;
}

/// The digits of a position, which name an element of a tuple or an alternative that was given no name.
struct Digits {
    constexpr explicit Digits(std::size_t number) {
        for (; number != 0 || start == sizeof letters; number /= 10)
            letters[--start] = static_cast<char>('0' + number % 10);
    }
    [[nodiscard]] constexpr std::string_view text() const {
        return {letters + start, sizeof letters - start};
    }

    char letters[20]{};
    std::size_t start = sizeof letters;
};

template <std::size_t Position>
inline constexpr Digits digits_of{Position};

/// An element of a pair or a tuple, or an alternative of a variant. Argument-dependent lookup finds `get`.
template <class T, class Part, std::size_t Position>
constexpr Field field_at(std::string_view name = digits_of<Position>.text()) {
    return {.name = name, .type = description_of<Part>, .locate = [](void* whole) -> const void* {
                return WEFT_DETAIL_ADDRESS(get<Position>(*static_cast<T*>(whole)));
            }};
}

template <class T, class Positions, class... Parts>
struct Numbered;
template <class T, std::size_t... Position, class... Parts>
struct Numbered<T, std::index_sequence<Position...>, Parts...> {
    static constexpr Field fields[sizeof...(Parts) + 1] = {{}, field_at<T, Parts, Position>()...};
};

template <class First, class Second>
inline constexpr Field pair_fields[3] = {{},
                                         field_at<std::pair<First, Second>, First, 0>("first"),
                                         field_at<std::pair<First, Second>, Second, 1>("second")};

template <class First, class Second>
constexpr Description describe_container(List<std::pair<First, Second>>) {
    return describe_record<std::pair<First, Second>>(pair_fields<First, Second>);
}

template <class... Parts>
constexpr Description describe_container(List<std::tuple<Parts...>>) {
    using T = std::tuple<Parts...>;
    return describe_record<T>(Numbered<T, std::index_sequence_for<Parts...>, Parts...>::fields);
}

template <class T>
concept Variant = requires(const T& variant) {
    variant.index();
    variant.valueless_by_exception();
};

template <class T>
struct Alternatives {
    static_assert(never<T>, "WEFT_VARIANT is for a std::variant. Describe a struct with WEFT_FIELDS.");
};

template <template <class...> class Template, class... Parts>
    requires Variant<Template<Parts...>>
struct Alternatives<Template<Parts...>>
    : Numbered<Template<Parts...>, std::index_sequence_for<Parts...>, Parts...> {
    using T = Template<Parts...>;

    template <class Part, std::size_t Position>
    static void make(T& variant) {
        if constexpr (std::is_default_constructible_v<Part>) variant.template emplace<Position>();
    }

    template <std::size_t... Position>
    static void choose(T& variant, std::size_t position, std::index_sequence<Position...>) {
        constexpr void (*makers[])(T&) = {make<Parts, Position>...};
        makers[position](variant);
    }

    static constexpr Description describe(const Field (&list)[sizeof...(Parts) + 1]) {
        Description type = describe_record<T>(list);
        type.shape = Shape::variant;
        type.chosen = [](const void* value) -> std::size_t {
            const T& variant = *static_cast<const T*>(value);
            return variant.valueless_by_exception() ? sizeof...(Parts) : variant.index();
        };
        type.choose = [](void* variant, std::size_t position) {
            choose(*static_cast<T*>(variant), position, std::index_sequence_for<Parts...>{});
        };
        return type;
    }

    struct Named {
        Field all[sizeof...(Parts) + 1];
        /// Whether there was exactly one name for each alternative.
        bool complete;
    };

    /// Gives each name to the first alternative of its type that has none yet.
    template <class... Listed>
    static constexpr Named name(List<Listed...>, const std::string_view (&names)[sizeof...(Listed)]) {
        Named named{{}, sizeof...(Listed) == sizeof...(Parts) + 1};
        std::size_t next = 0;
        (name_one<Listed>(named, names[next++]), ...);
        return named;
    }

    template <class Listed>
    static constexpr void name_one(Named& named, std::string_view name) {
        // The blank entry that starts the macro's list matches the blank field.
        constexpr bool matches[] = {std::is_void_v<Listed>, std::is_same_v<Listed, Parts>...};
        for (std::size_t i = 0; i <= sizeof...(Parts); ++i) {
            if (!matches[i] || !named.all[i].name.empty()) continue;
            named.all[i] = Alternatives::fields[i];
            named.all[i].name = name;
            return;
        }
        named.complete = false;
    }
};

template <template <class...> class Template, class... Parts>
    requires Variant<Template<Parts...>>
constexpr Description describe_container(List<Template<Parts...>>) {
    using All = Alternatives<Template<Parts...>>;
    return All::describe(All::fields);
}

/// A bitset. Its bits have no addresses, so it goes through an array whose elements do.
template <template <std::size_t> class Bits, std::size_t Length>
    requires requires(Bits<Length>& bits) {
        bits.flip();
        bits.to_ullong();
    }
constexpr Description describe_container(List<Bits<Length>>) {
    using T = Bits<Length>;
    using Plain = std::array<bool, Length>;
    Description type = describe_as<T>(Shape::converted);
    type.element = description_of<Plain>;
    type.to_plain = [](const void* bits, void* plain) {
        for (std::size_t i = 0; bool& bit : *static_cast<Plain*>(plain))
            bit = (*static_cast<const T*>(bits))[i++];
    };
    type.from_plain = [](void* bits, void* plain) -> Result<> {
        for (std::size_t i = 0; const bool bit : *static_cast<Plain*>(plain))
            (*static_cast<T*>(bits))[i++] = bit;
        return {};
    };
    return type;
}

/// A duration. Its bytes are those of its count, so it is described as that number.
template <template <class, class> class Duration, class Count, class Period>
    requires(std::is_arithmetic_v<Count> && sizeof(Duration<Count, Period>) == sizeof(Count) &&
             std::is_same_v<typename Duration<Count, Period>::rep, Count> &&
             requires { Duration<Count, Period>::zero().count(); })
constexpr Description describe_container(List<Duration<Count, Period>>) {
    return describe_as<Duration<Count, Period>>(describe_stock<Count>().shape);
}

template <class T>
constexpr Description describe_stock() {
    if constexpr (std::is_const_v<T> || std::is_reference_v<T>) {
        static_assert(never<T>, "A field cannot be const or a reference: loading must be able to set it.");
    } else if constexpr (std::is_volatile_v<T>) {
        static_assert(never<T>,
                      "A field cannot be volatile. Describe the type that holds it with WEFT_CONVERT.");
    } else if constexpr (std::is_same_v<T, long double>) {
        static_assert(never<T>,
                      "A field cannot be a long double, whose format differs between platforms. Use double.");
    } else if constexpr (std::is_pointer_v<T>) {
        static_assert(never<T>,
                      "A field cannot be a pointer, since no address outlives a save. Hold an Entity or an "
                      "index, or describe the type that holds it with WEFT_CONVERT.");
    } else if constexpr (std::is_integral_v<T> && sizeof(T) <= sizeof(std::uint64_t)) {
        return describe_integer<T>();
    } else if constexpr (std::is_enum_v<T>) {
        return describe_integer<T, std::underlying_type_t<T>>();
    } else if constexpr (std::is_same_v<T, float> || std::is_same_v<T, double>) {
        return describe_as<T>(Shape::real);
    } else if constexpr (std::is_same_v<T, std::string>) {
        return describe_as<T>(Shape::string);
    } else if constexpr (std::is_same_v<T, Entity>) {
        return describe_as<T>(Shape::entity);
    } else if constexpr (requires { describe_container(List<T>{}); }) {
        return describe_container(List<T>{});
    } else if constexpr (std::is_empty_v<T>) {
        return describe_as<T>(Shape::record);
    } else if constexpr (requires { typename T::hasher; }) {
        constexpr bool maps = requires { typename T::mapped_type; };
        static_assert(!maps || RepeatsKeys<T>,
                      "An unordered container's order is not repeatable. Use std::map, or WEFT_CONVERT.");
        static_assert(
            !maps || !RepeatsKeys<T>,
            "An unordered container's order is not repeatable. Use std::multimap, or WEFT_CONVERT.");
        static_assert(maps || RepeatsKeys<T>,
                      "An unordered container's order is not repeatable. Use std::set, or WEFT_CONVERT.");
        static_assert(
            maps || !RepeatsKeys<T>,
            "An unordered container's order is not repeatable. Use std::multiset, or WEFT_CONVERT.");
    } else {
        static_assert(never<T>,
                      "This type has no description. Write WEFT_FIELDS(Type, members...) after it, or "
                      "WEFT_CONVERT if it is not a plain struct.");
    }
    return {};
}

/// The description of any field type.
template <class T>
const Description& description_of() {
    if constexpr (Described<T>) {
        return weft_describe(Exactly<T>{});
    } else {
        static constexpr Description description = describe_stock<T>();
        return description;
    }
}

}  // namespace weft::detail
