#pragma once

// The views through which any code takes a described value apart. They add checks to the internal view, and
// hide conversions: a converted value is read in a copy of its plain form, and each write converts it back.
// The templates only choose among functions that are compiled once.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <weft/reflect/detail/value_view.hpp>
#include <weft/reflect/fields.hpp>
#include <weft/reflect/value_type.hpp>

namespace weft {

class ConstValue;
class Value;

namespace detail {

struct Trail;
struct ValueAccess;

/// Refers to a function that takes a `Value`, and returns nothing or a `Result<>`.
class ValueEdit {
public:
    template <class F>
    static ValueEdit of(F& function) {
        ValueEdit edit;
        edit.function_ = &function;
        edit.call_ = [](const void* erased, Value& value) -> Result<> {
            F& call = *static_cast<F*>(const_cast<void*>(erased));
            if constexpr (std::is_same_v<decltype(call(value)), Result<>>) {
                return call(value);
            } else {
                call(value);
                return {};
            }
        };
        return edit;
    }

    Result<> operator()(Value value) const;

private:
    const void* function_ = nullptr;
    Result<> (*call_)(const void*, Value&) = nullptr;
};

}  // namespace detail

/// Reads a described value, or a part of one. It owns nothing, and lasts as a reference to that part would.
/// A wrong name, position or kind is an error. Several threads may read one value.
///
/// @code
/// const weft::ConstValue hull = world.value(ship, weft::type_id<Hull>());
/// for (const weft::Field& field : hull.type().fields()) show(field.name, to_string(hull[field.name]));
/// @endcode
class ConstValue {
public:
    /// Shows the value of that type at the address, as the untyped side gives it. A null address, or a type
    /// that is not `described()`, is an error.
    ConstValue(TypeId type, const void* value);

    /// What it is.
    [[nodiscard]] ValueType type() const;

    /// A copy of the value. `T` is its own type or, if that holds it, `bool`, any number, or `std::string`
    /// for the name of an enumerator.
    template <class T>
    [[nodiscard]] T as() const {
        if constexpr (std::is_same_v<T, bool>) {
            return read_bool();
        } else if constexpr (std::is_integral_v<T>) {
            return static_cast<T>(read_integer(detail::description_of<T>()));
        } else if constexpr (std::is_enum_v<T>) {
            return static_cast<T>(as<std::underlying_type_t<T>>());
        } else if constexpr (std::is_floating_point_v<T>) {
            return static_cast<T>(read_real(std::is_same_v<T, float>));
        } else if constexpr (std::is_same_v<T, std::string>) {
            return read_text();
        } else {
            return *static_cast<const T*>(read_whole(detail::description_of<T>()));
        }
    }

    /// How many parts it has: fields, elements, or the one that a variant holds. A number, a string or a
    /// handle has none.
    [[nodiscard]] std::size_t size() const;
    /// A record's field, or the alternative that a variant holds.
    [[nodiscard]] ConstValue operator[](std::string_view name) const;
    /// The part at this position. It takes a pass over a container that is not contiguous, such as a map.
    [[nodiscard]] ConstValue operator[](std::size_t position) const;
    /// All its parts, in order.
    [[nodiscard]] std::vector<ConstValue> parts() const;
    /// The keys of a map, in the order of `parts()`, or the elements of a set. An error for any other kind.
    [[nodiscard]] std::vector<ConstValue> keys() const;
    /// The name of the alternative that a variant holds, which lasts as its type does. It is empty if an
    /// exception has left the variant without a value. An error for any other kind.
    [[nodiscard]] std::string_view alternative() const;

private:
    friend Value;
    friend detail::ValueAccess;

    explicit ConstValue(const detail::ConstValueView& view) : view_(view) {}

    [[nodiscard]] bool read_bool() const;
    [[nodiscard]] std::uint64_t read_integer(const detail::Description& wanted) const;
    [[nodiscard]] double read_real(bool as_float) const;
    [[nodiscard]] std::string read_text() const;
    [[nodiscard]] const void* read_whole(const detail::Description& wanted) const;

    detail::ConstValueView view_;
    /// Null unless the value is converted, or is a part of one that is.
    std::shared_ptr<const detail::Trail> trail_;
    /// The field that it is, or is an element of, for messages.
    std::string_view name_;
    bool is_key_ = false;
};

/// Reads and writes a described value. As with a pointer, a `const Value` still writes. Keys are read-only.
///
/// The view of a converted value reads a copy of its plain form. Each write through it or its parts goes back
/// through the conversion and renews that copy, which does not show what is changed in other ways meanwhile.
///
/// @code
/// const weft::Value hull = weft::value_of(ship)["hull"];
/// hull["points"].set(80);
/// @endcode
class Value : public ConstValue {
public:
    /// As for `ConstValue`. A write leaves no change mark and runs no hook, unlike one in `World::edit`.
    Value(TypeId type, void* value) : ConstValue(type, value) {}

    /// A record's field, or the alternative that a variant holds.
    [[nodiscard]] Value operator[](std::string_view name) const {
        return Value{ConstValue::operator[](name)};
    }
    /// The part at this position. It takes a pass over a container that is not contiguous, such as a map.
    [[nodiscard]] Value operator[](std::size_t position) const {
        return Value{ConstValue::operator[](position)};
    }
    /// All its parts, in order.
    [[nodiscard]] std::vector<Value> parts() const;

    /// Assigns a value of its own type, a number that fits, or the name of an enumerator. Anything else is an
    /// error and changes nothing, and so is a value that a conversion refuses.
    template <class T>
    void set(T value) const {
        if constexpr (std::is_same_v<T, bool>) {
            write_bool(value);
        } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
            write_integer({detail::description_of<T>(), &value});
        } else if constexpr (std::is_floating_point_v<T>) {
            write_real(static_cast<double>(value));
        } else if constexpr (std::is_convertible_v<T, std::string_view> && !detail::Described<T>) {
            write_text(value);
        } else {
            write_whole(detail::description_of<T>(), &value, [](void* to, void* from) {
                *static_cast<T*>(to) = std::move(*static_cast<T*>(from));
            });
        }
    }
    /// Sets a value that has no parts from what a person typed, or changes nothing and says why not. It reads
    /// back exactly what `to_string` gives, whatever the locale.
    Result<> parse(std::string_view text) const;

    /// Adds default elements to the end of a list or an optional, or removes some from there.
    void resize(std::size_t count) const;
    /// Gives a variant the default value of the alternative of that name, even if it holds that one already.
    void choose(std::string_view alternative) const;
    /// Adds an entry to a map and returns its element, which has the default value. Or it changes nothing and
    /// says why not, as when the map has the key already. The key is what `set` takes, or a function as for
    /// `try_edit` that fills in a default key. A set takes its element as a key, and returns it read-only.
    template <class Key>
    Result<Value> insert(Key key) const {
        auto fill_key = filler(key);
        return insert_entry(detail::ValueEdit::of(fill_key));
    }
    /// Removes what a map or a set has under the key, or says that it has nothing. The key is given as to
    /// `insert`.
    template <class Key>
    Result<> erase(Key key) const {
        auto fill_key = filler(key);
        return erase_entry(detail::ValueEdit::of(fill_key));
    }

    /// Calls `change(Value)`, which returns nothing or a `Result<>`, and returns its failure or a
    /// conversion's refusal. A converted value is converted back once, after all that `change` wrote, unless
    /// that failed.
    template <class F>
    Result<> try_edit(F change) const {
        return apply(detail::ValueEdit::of(change));
    }

private:
    friend detail::ValueAccess;

    explicit Value(ConstValue value) : ConstValue(std::move(value)) {}

    template <class Given>
    static auto filler(Given& given) {
        return [&given](auto& part) {
            if constexpr (std::is_invocable_v<Given&, decltype(part)>) {
                return given(part);
            } else {
                part.set(std::move(given));
            }
        };
    }

    void write_bool(bool value) const;
    void write_integer(const detail::ConstValueView& given) const;
    void write_real(double value) const;
    void write_text(std::string_view text) const;
    void write_whole(const detail::Description& type, void* value, void (*assign)(void*, void*)) const;
    Result<Value> insert_entry(detail::ValueEdit fill_key) const;
    Result<> erase_entry(detail::ValueEdit fill_key) const;
    Result<> apply(detail::ValueEdit change) const;
};

/// The value as text for people: `80`, `red`, `12v3`, or `{name: "Ada", route: [1, 2]}` if it has parts.
[[nodiscard]] std::string to_string(const ConstValue& value);

namespace detail {

/// Goes between the public views and the internal ones.
struct ValueAccess {
    [[nodiscard]] static ConstValue show(const ConstValueView& view);
    [[nodiscard]] static Value show(const ValueView& view);
    /// The plain form, if the value is converted.
    [[nodiscard]] static ConstValueView view_of(const ConstValue& value);

    struct Inside;
};

struct ValueOf {
    template <class T>
    [[nodiscard]] auto operator()(T& value) const {
        if constexpr (std::is_base_of_v<ConstValue, T>) {
            return value;
        } else if constexpr (std::is_const_v<T>) {
            return ValueAccess::show(
                ConstValueView{description_of<std::remove_const_t<T>>(), WEFT_DETAIL_ADDRESS(value)});
        } else {
            return ValueAccess::show(ValueView{description_of<T>(), WEFT_DETAIL_ADDRESS(value)});
        }
    }
    /// The view would outlive a temporary.
    template <class T>
    void operator()(const T&& value) const = delete;
};

/// Refers to a function that takes an `Entity&`.
struct HandleVisitor {
    void* function;
    void (*call)(void* function, Entity& handle);
};

std::size_t visit_handles(const Value& value, HandleVisitor visitor);
std::size_t visit_handles(const ConstValue& value, HandleVisitor visitor);
/// Returns the refusal of a conversion, instead of reporting it as misuse.
Result<std::size_t> try_visit_handles(const ValueView& value, HandleVisitor visitor);
/// Whether the type has no handle in a map, a set or a converted part, so that changing its handles cannot
/// fail and drops nothing.
[[nodiscard]] bool handles_change_in_place(const Description& type);

struct EachHandle {
    template <class T, class F>
    std::size_t operator()(T&& value, F function) const {
        const auto view = ValueOf{}(value);
        using Handle = std::conditional_t<std::is_same_v<decltype(view), const Value>, Entity, const Entity>;
        auto visit = [&function](Handle& handle) { function(handle); };
        return visit_handles(view, {&visit, [](void* erased, Entity& handle) {
                                        (*static_cast<decltype(visit)*>(erased))(handle);
                                    }});
    }
};

}  // namespace detail

/// `value_of(variable)` gives a `Value` of a variable of any type that a field may have, or a `ConstValue` if
/// the variable is const.
inline constexpr auto value_of = detail::ValueOf{};

/// `each_handle(value, fn)` calls `fn(Entity&)` once for each handle in a described variable or a `Value`, in
/// order, null ones included. For a const variable or a `ConstValue` the handles are const. `fn` must not use
/// the value itself.
///
/// A set or a map whose keys were changed is put in order again. Of entries whose keys became equal the first
/// stays, and the call returns how many it dropped. If `fn` throws, some handles have been changed.
inline constexpr auto each_handle = detail::EachHandle{};

}  // namespace weft
