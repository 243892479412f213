// The checks of `Value` and `ConstValue`, and their way through conversions. Outside a conversion, a value is
// only a view. Inside one it also has a trail, which leads from the converted value to it. A write makes a
// fresh plain form, follows the trail in that and converts it back, so no write is lost to a stale copy.

#include <weft/reflect/value.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include <weft/reflect/private/value_checks.hpp>

namespace weft {
namespace detail {

/// A converted value, and the copy of its plain form that the views of its parts read.
struct Conversion {
    ConstValue owner;
    std::unique_ptr<const Temporary> plain{};
    /// Counts the copies. A view that was made in an earlier one must follow its trail again.
    std::uint64_t copies = 0;
};

struct Trail {
    struct Step {
        std::size_t position;
        bool to_key;
    };

    std::shared_ptr<Conversion> conversion;
    std::uint64_t copy = 0;
    std::vector<Step> steps{};
};

struct ValueAccess::Inside {
    static std::optional<ConstValueView> key_at(const ConstValueView& map, std::size_t position) {
        std::optional<ConstValueView> found;
        map.each_entry([&, at = std::size_t{0}](const ConstValueView& key, const ConstValueView&) mutable {
            if (at++ == position) found = key;
        });
        return found;
    }

    static ConstValueView follow(ConstValueView view, const Trail& trail) {
        for (const auto [position, to_key] : trail.steps) {
            const std::optional<ConstValueView> part = to_key ? key_at(view, position) : view.part(position);
            if (!part) fail({"A Value was used after its element had gone from ", view.type().name, "."});
            view = *part;
        }
        return view;
    }

    static void renew(Conversion& conversion) {
        // The result of `plain_of` cannot be moved, so `make_unique` cannot take it.
        // NOLINTNEXTLINE(modernize-make-unique)
        conversion.plain.reset(new Temporary(Temporary::plain_of(view_of(conversion.owner))));
        ++conversion.copies;
    }

    /// Makes a converted value show its plain form.
    static ConstValue opened(ConstValue value) {
        static_cast<void>(without_conversions(value.view_.type()));
        while (can_be_opened(value.view_.type())) {
            const auto conversion = std::make_shared<Conversion>(Conversion{value});
            renew(*conversion);
            value.view_ = conversion->plain->view();
            value.trail_ = std::make_shared<const Trail>(Trail{conversion, conversion->copies});
        }
        return value;
    }

    static ConstValue part_of(const ConstValue& whole, const ConstValueView& view, Trail::Step step) {
        const Description& type = whole.view_.type();
        ConstValue part{view};
        part.name_ = type.fields.empty() ? whole.name_ : type.fields[step.position].name;
        part.is_key_ = whole.is_key_ || step.to_key || type.shape == Shape::set;
        if (whole.trail_ != nullptr) {
            Trail trail = *whole.trail_;
            trail.copy = trail.conversion->copies;
            trail.steps.push_back(step);
            part.trail_ = std::make_shared<const Trail>(std::move(trail));
        }
        return opened(std::move(part));
    }

    /// The converted value that this one is the plain form of, or null.
    static const ConstValue* owner_of(const ConstValue& value) {
        return value.trail_ != nullptr && value.trail_->steps.empty() ? &value.trail_->conversion->owner
                                                                      : nullptr;
    }

    /// The value, or the converted one that it stands for, whichever has that type. Else null.
    static const ConstValue* with_type(const ConstValue& value, const Description& wanted) {
        for (const ConstValue* form = &value; form != nullptr; form = owner_of(*form)) {
            const Description& type = form->view_.type();
            // A plugin has descriptions of its own. Names in unnamed namespaces and functions may repeat,
            // and a run-time type may have any name.
            const bool is_unique =
                type.made_of == nullptr && type.name.find_first_of("({") == std::string_view::npos;
            if (&type == &wanted || (is_unique && type.name == wanted.name && type.size == wanted.size))
                return form;
        }
        return nullptr;
    }

    using Change = Result<> (*)(const void* context, const ValueView& view);

    static Result<> write(const ConstValue& value, const void* context, Change change) {
        if (value.trail_ == nullptr) return change(context, ValueView::from_const(value.view_));
        Conversion& conversion = *value.trail_->conversion;
        Result<> result = write(conversion.owner, [&](const ValueView& converted) {
            const auto plain = Temporary::plain_of(converted);
            const Result<> changed =
                change(context, ValueView::from_const(follow(plain.view(), *value.trail_)));
            return changed ? converted.set_plain(plain.view()) : changed;
        });
        if (result) renew(conversion);
        return result;
    }

    /// Calls `change(ValueView)`, which returns a `Result<>`, and converts back all that holds the value.
    template <class F>
    static Result<> write(const ConstValue& value, const F& change) {
        return write(value, &change, [](const void* erased, const ValueView& view) -> Result<> {
            return (*static_cast<const F*>(erased))(view);
        });
    }

    /// Renews the copies from `form`, which was written, down to the value that stands for it.
    static void renew_below(const ConstValue& value, const ConstValue& form) {
        if (&value == &form) return;
        renew_below(*owner_of(value), form);
        renew(*value.trail_->conversion);
    }

    static std::string subject(const ConstValue& value) {
        return value.name_.empty() ? "the value" : join({"\"", value.name_, "\""});
    }

    static void require_writable(std::string_view call, const ConstValue& value) {
        if (value.is_key_) fail({call, ": keys are read-only. Erase the entry, and insert another."});
    }

    /// The same as `write` for a change that returns nothing. A conversion's refusal is then an error.
    template <class F>
    static void must_write(std::string_view call, const ConstValue& value, const F& change) {
        require_writable(call, value);
        const Result<> result = write(value, [&](const ValueView& view) { return change(view), Result<>{}; });
        if (!result)
            fail({call, ": the conversion of ", subject(value), " refused: ", result.error().message});
    }
};

ConstValue ValueAccess::show(const ConstValueView& view) {
    return Inside::opened(ConstValue{view});
}

Value ValueAccess::show(const ValueView& view) {
    return Value{Inside::opened(ConstValue{view})};
}

ConstValueView ValueAccess::view_of(const ConstValue& value) {
    const Trail* trail = value.trail_.get();
    if (trail == nullptr || trail->copy == trail->conversion->copies) return value.view_;
    return Inside::follow(trail->conversion->plain->view(), *trail);
}

Result<> ValueEdit::operator()(Value value) const {
    return call_(function_, value);
}

}  // namespace detail

namespace {

using detail::ConstValueView;
using detail::kind_and_name;
using detail::ValueAccess;
using detail::ValueView;
using Inside = ValueAccess::Inside;

[[noreturn]] void fail_on_value(std::string_view call, const ConstValue& value, std::string_view wanted) {
    detail::fail({call, ": ", Inside::subject(value), " is ", kind_and_name(value.type()), ", not ", wanted,
                  ". Check type().kind() first."});
}

template <class... Kinds>
void require_kind(std::string_view call, const ConstValue& value, std::string_view wanted, Kinds... kinds) {
    if (const ValueKind kind = value.type().kind(); ((kind != kinds) && ...))
        fail_on_value(call, value, wanted);
}

bool is_negative(const ConstValueView& integer) {
    return integer.type().shape == detail::Shape::signed_integer && integer.bits() >> 63U != 0;
}

double real_of(const ConstValueView& integer) {
    return is_negative(integer) ? static_cast<double>(static_cast<std::int64_t>(integer.bits()))
                                : static_cast<double>(integer.bits());
}

void require_fit(std::string_view call, const ConstValueView& integer, detail::IntegerRange range,
                 std::string_view place) {
    const bool negative = is_negative(integer);
    const std::uint64_t magnitude = negative ? 0 - integer.bits() : integer.bits();
    if (range.holds(negative, magnitude)) return;
    detail::fail({call, ": ", negative ? "-" : "", std::to_string(magnitude), " does not fit ", place,
                  ", which goes ", range.text(), "."});
}

template <class Named>
std::string names_in(std::span<const Named> list) {
    std::string names;
    for (const Named& named : list) names.append(names.empty() ? "" : ", ").append(named.name);
    return names.empty() ? "none" : names;
}

/// Where a record has the field of that name, or a variant the alternative.
std::size_t position_named(std::string_view call, const ConstValue& value, std::string_view name) {
    const std::span<const detail::Field> fields = ValueAccess::view_of(value).type().fields;
    const auto found = std::ranges::find(fields, name, &detail::Field::name);
    if (found != fields.end()) return static_cast<std::size_t>(found - fields.begin());
    const std::string whole_call = detail::join({call, "\"", name, call == "[" ? "\"]" : "\")"});
    require_kind(whole_call, value, "a record", ValueKind::record, ValueKind::variant);
    detail::fail({whole_call, ": ", value.type().name(), " has no ",
                  value.type().kind() == ValueKind::record ? "field" : "alternative",
                  " of that name. It has ", names_in(fields), "."});
}

ConstValueView view_at(TypeId type, const void* value) {
    const detail::Description& description = detail::description_for("Value()", type);
    if (value == nullptr && type.size() != 0)
        detail::fail({"Value(): the address of the ", type.name(), " is null."});
    return {description, value};
}

std::size_t position_of(const ConstValueView& element, const ConstValueView& container) {
    std::size_t position = 0;
    container.each_element([&, at = std::size_t{0}](const ConstValueView& other) mutable {
        if (other.address() == element.address()) position = at;
        ++at;
    });
    return position;
}

Error about_key(const ConstValueView& keyed, std::string_view what, const ConstValueView& key) {
    const bool is_set = keyed.type().shape == detail::Shape::set;
    return Error(detail::join(
        {is_set ? "the set " : "the map ", what, " key \"", to_string(ValueAccess::show(key)), "\"."}));
}

bool overflows_float(double number) {
    return std::isfinite(number) && std::abs(number) > double{std::numeric_limits<float>::max()};
}

}  // namespace

ConstValue::ConstValue(TypeId type, const void* value)
    : ConstValue(ValueAccess::show(view_at(type, value))) {}

ValueType ConstValue::type() const {
    const ConstValue* outermost = this;
    while (const ConstValue* owner = Inside::owner_of(*outermost)) outermost = owner;
    return ValueType{outermost->view_.type(), view_.width()};
}

bool ConstValue::read_bool() const {
    if (view_.type().shape != detail::Shape::boolean) fail_on_value("as()", *this, "a boolean");
    return ValueAccess::view_of(*this).bits() != 0;
}

std::uint64_t ConstValue::read_integer(const detail::Description& wanted) const {
    require_kind("as()", *this, "an integer", ValueKind::integer, ValueKind::enumeration);
    const ConstValueView view = ValueAccess::view_of(*this);
    require_fit("as()", view, ConstValueView{wanted, nullptr}.range(), wanted.name);
    return view.bits();
}

double ConstValue::read_real(bool as_float) const {
    require_kind("as()", *this, "a number", ValueKind::real, ValueKind::integer);
    const ConstValueView view = ValueAccess::view_of(*this);
    const double number = view.type().shape == detail::Shape::real ? view.real() : real_of(view);
    if (as_float && overflows_float(number))
        detail::fail({"as(): ", Inside::subject(*this), " does not fit a float."});
    return number;
}

std::string ConstValue::read_text() const {
    require_kind("as()", *this, "a string", ValueKind::string, ValueKind::enumeration);
    return to_string(*this);
}

const void* ConstValue::read_whole(const detail::Description& wanted) const {
    const ConstValue* form = Inside::with_type(*this, wanted);
    if (form == nullptr) fail_on_value("as()", *this, kind_and_name(ValueType{wanted}));
    return ValueAccess::view_of(*form).address();
}

std::size_t ConstValue::size() const {
    const detail::Description& type = view_.type();
    if (type.shape == detail::Shape::variant) return alternative().empty() ? 0 : 1;
    return type.is_container() ? ValueAccess::view_of(*this).count() : type.fields.size();
}

ConstValue ConstValue::operator[](std::string_view name) const {
    const std::size_t position = position_named("[", *this, name);
    if (view_.type().shape != detail::Shape::variant) return (*this)[position];
    if (name != alternative()) {
        detail::fail({"[\"", name, "\"]: ", Inside::subject(*this), " holds \"", alternative(),
                      "\" instead. Check alternative() first, or call choose()."});
    }
    return (*this)[0];
}

ConstValue ConstValue::operator[](std::size_t position) const {
    if (position >= size()) {
        detail::fail({"[", std::to_string(position), "]: ", Inside::subject(*this), " is ",
                      kind_and_name(type()), " whose size() is ", std::to_string(size()), "."});
    }
    const ConstValueView view = ValueAccess::view_of(*this);
    // A trail names the alternative, so that it cannot lead into another that has taken its place.
    if (view.type().shape == detail::Shape::variant) position = view.chosen();
    return Inside::part_of(*this, *view.part(position), {position, false});
}

std::vector<ConstValue> ConstValue::parts() const {
    if (view_.type().shape == detail::Shape::variant)
        return size() == 0 ? std::vector<ConstValue>{} : std::vector{(*this)[0]};
    std::vector<ConstValue> list;
    list.reserve(size());
    const auto add = [&](const ConstValueView& part) {
        list.push_back(Inside::part_of(*this, part, {list.size(), false}));
    };
    const ConstValueView view = ValueAccess::view_of(*this);
    if (view.type().is_container()) view.each_element(add);
    for (const detail::Field& field : view.type().fields) add(view.field(field));
    return list;
}

std::vector<ConstValue> ConstValue::keys() const {
    require_kind("keys()", *this, "a map or a set", ValueKind::map, ValueKind::set);
    std::vector<ConstValue> list;
    ValueAccess::view_of(*this).each_entry([&](const ConstValueView& key, const ConstValueView&) {
        list.push_back(Inside::part_of(*this, key, {list.size(), true}));
    });
    return list;
}

std::string_view ConstValue::alternative() const {
    require_kind("alternative()", *this, "a variant", ValueKind::variant);
    const std::size_t chosen = ValueAccess::view_of(*this).chosen();
    return chosen < view_.type().fields.size() ? view_.type().fields[chosen].name : std::string_view{};
}

std::vector<Value> Value::parts() const {
    std::vector<Value> list;
    list.reserve(size());
    for (ConstValue& part : ConstValue::parts()) list.push_back(Value{std::move(part)});
    return list;
}

void Value::write_bool(bool value) const {
    if (view_.type().shape != detail::Shape::boolean) fail_on_value("set()", *this, "a boolean");
    Inside::must_write("set()", *this, [&](const ValueView& view) { view.set_bits(value ? 1 : 0); });
}

void Value::write_integer(const ConstValueView& given) const {
    const detail::Description& from = given.type();
    if (!from.enumerators.empty() && Inside::with_type(*this, from) == nullptr)
        fail_on_value("set()", *this, kind_and_name(ValueType{from}));
    if (type().kind() == ValueKind::real) return write_real(real_of(given));
    require_kind("set()", *this, "an integer", ValueKind::integer, ValueKind::enumeration);
    require_fit("set()", given, view_.range(), Inside::subject(*this));
    Inside::must_write("set()", *this, [&](const ValueView& view) { view.set_bits(given.bits()); });
}

void Value::write_real(double value) const {
    require_kind("set()", *this, "a real number", ValueKind::real);
    if (view_.type().size == sizeof(float) && overflows_float(value))
        detail::fail({"set(): the number does not fit ", Inside::subject(*this), ", which is a float."});
    Inside::must_write("set()", *this, [&](const ValueView& view) { view.set_real(value); });
}

void Value::write_text(std::string_view text) const {
    require_kind("set()", *this, "a string", ValueKind::string, ValueKind::enumeration);
    const std::span<const detail::Enumerator> options = view_.type().enumerators;
    if (!options.empty() && std::ranges::find(options, text, &detail::Enumerator::name) == options.end()) {
        detail::fail(
            {"set(): ", type().name(), " has no value \"", text, "\". It has ", names_in(options), "."});
    }
    Inside::must_write("set()", *this, [&](const ValueView& view) { parse_into(view, text).value(); });
}

void Value::write_whole(const detail::Description& type, void* value, void (*assign)(void*, void*)) const {
    const ConstValue* form = Inside::with_type(*this, type);
    if (form == nullptr) fail_on_value("set()", *this, kind_and_name(ValueType{type}));
    Inside::must_write("set()", *form,
                       [&](const ValueView& view) { assign(const_cast<void*>(view.address()), value); });
    Inside::renew_below(*this, *form);
}

Result<> Value::parse(std::string_view text) const {
    if (type().kind() >= ValueKind::record) fail_on_value("parse()", *this, "a value without parts");
    Inside::require_writable("parse()", *this);
    return Inside::write(*this, [&](const ValueView& view) { return parse_into(view, text); });
}

void Value::resize(std::size_t count) const {
    require_kind("resize()", *this, "a list or an optional", ValueKind::list, ValueKind::optional);
    if (count > 1) require_kind("resize()", *this, "a list", ValueKind::list);
    if (!type().can_grow())
        detail::fail({"resize(): ", type().element().name(), " needs a default constructor."});
    Inside::must_write("resize()", *this, [&](const ValueView& view) { view.resize(count); });
}

void Value::choose(std::string_view alternative) const {
    require_kind("choose()", *this, "a variant", ValueKind::variant);
    const std::size_t position = position_named("choose(", *this, alternative);
    if (const detail::Description& chosen = view_.type().fields[position].type(); chosen.construct == nullptr)
        detail::fail({"choose(): ", chosen.name, " needs a default constructor."});
    Inside::must_write("choose()", *this, [&](const ValueView& view) { view.choose(position); });
}

Result<Value> Value::insert_entry(detail::ValueEdit fill_key) const {
    require_kind("insert()", *this, "a map or a set", ValueKind::map, ValueKind::set);
    Inside::require_writable("insert()", *this);
    if (!type().can_grow()) return Error("its keys or values have no default constructor.");
    std::optional<ValueView> element;
    std::size_t position = 0;
    const Result<> added = Inside::write(*this, [&](const ValueView& map) -> Result<> {
        const detail::Temporary key{map.type().key()};
        if (Result<> filled = fill_key(ValueAccess::show(key.view())); !filled) return filled;
        element = map.insert(key.view());
        if (!element) return about_key(map, "already has the", key.view());
        if (trail_ != nullptr) position = position_of(*element, map);
        return {};
    });
    if (!added) return added.error();
    // Inside a conversion, the element was in a plain form that has gone.
    return trail_ != nullptr ? (*this)[position] : Value{Inside::part_of(*this, *element, {0, false})};
}

Result<> Value::erase_entry(detail::ValueEdit fill_key) const {
    require_kind("erase()", *this, "a map or a set", ValueKind::map, ValueKind::set);
    Inside::require_writable("erase()", *this);
    return Inside::write(*this, [&](const ValueView& map) -> Result<> {
        const detail::Temporary key{map.type().key()};
        if (Result<> filled = fill_key(ValueAccess::show(key.view())); !filled) return filled;
        const std::size_t before = map.count();
        map.erase(key.view());
        return map.count() != before ? Result<>{} : about_key(map, "has no", key.view());
    });
}

Result<> Value::apply(detail::ValueEdit change) const {
    Inside::require_writable("try_edit()", *this);
    return Inside::write(*this, [&](const ValueView& view) {
        Value plain = ValueAccess::show(view);
        plain.name_ = name_;
        return change(std::move(plain));
    });
}

}  // namespace weft
