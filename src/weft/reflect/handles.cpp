// Walks over the handles in a described value. A key cannot change in place, so the visitor first gets copies
// of the keys' handles, and only if it changed one is the container rebuilt with what it made of them. No
// user's visitor therefore runs while a container is taken apart.

#include <algorithm>

#include <weft/reflect/value.hpp>

namespace weft::detail {
namespace {

/// The types that a search is within, since a type can hold a vector of itself.
struct Enclosing {
    const Description* type;
    const Enclosing* next;
};

bool may_hold_handles(const Description& type, const Enclosing* enclosing = nullptr) {
    if (type.shape <= Shape::entity) return type.shape == Shape::entity;
    for (const Enclosing* outer = enclosing; outer != nullptr; outer = outer->next) {
        if (outer->type == &type) return false;
    }
    const Enclosing here{&type, enclosing};
    return (type.key && may_hold_handles(type.key(), &here)) ||
           (type.element && may_hold_handles(type.element(), &here)) ||
           std::ranges::any_of(type.fields,
                               [&](const Field& field) { return may_hold_handles(field.type(), &here); });
}

bool changes_in_place(const Description& type, const Enclosing* enclosing) {
    for (const Enclosing* outer = enclosing; outer != nullptr; outer = outer->next) {
        if (outer->type == &type) return true;
    }
    if (type.key || type.shape == Shape::converted) return !may_hold_handles(type);
    const Enclosing here{&type, enclosing};
    return (!type.element || changes_in_place(type.element(), &here)) &&
           std::ranges::all_of(type.fields,
                               [&](const Field& field) { return changes_in_place(field.type(), &here); });
}

template <class F>
HandleVisitor visitor_for(F& function) {
    return {&function, [](void* erased, Entity& handle) { (*static_cast<F*>(erased))(handle); }};
}

class HandleWalk {
public:
    /// Unless it `writes`, the visitor gets copies and what it does to them is lost.
    HandleWalk(HandleVisitor visitor, bool writes) : visitor_(visitor), writes_(writes) {}

    void walk(const ConstValueView& value) {
        const Description& type = value.type();
        switch (type.shape) {
            case Shape::boolean:
            case Shape::signed_integer:
            case Shape::unsigned_integer:
            case Shape::real:
            case Shape::string:
                return;
            case Shape::entity:
                return walk_handle(value);
            case Shape::record:
                for (const Field& field : type.fields) walk(value.field(field));
                return;
            case Shape::array:
            case Shape::vector:
            case Shape::optional:
                if (value.count() != 0 && may_hold_handles(type))
                    value.each_element([this](const ConstValueView& element) { walk(element); });
                return;
            case Shape::variant:
                if (const auto held = value.part(value.chosen())) walk(*held);
                return;
            case Shape::map:
            case Shape::set:
                if (value.count() != 0 && may_hold_handles(type)) walk_keyed(value);
                return;
            case Shape::converted:
                if (may_hold_handles(type)) walk_converted(value);
                return;
        }
    }

    /// How many handles the visitor has changed.
    std::size_t changed = 0;
    std::size_t dropped = 0;
    /// The first refusal of a conversion to take its changed handles back.
    Result<> converted;

private:
    void walk_handle(const ConstValueView& value) {
        Entity handle = value.entity();
        visitor_.call(visitor_.function, handle);
        if (handle == value.entity()) return;
        ++changed;
        if (writes_) ValueView::from_const(value).set_entity(handle);
    }

    void walk_converted(const ConstValueView& value) {
        const auto plain = Temporary::plain_of(value);
        const std::size_t before = changed;
        walk(plain.view());
        if (!writes_ || changed == before) return;
        const Result<> result = ValueView::from_const(value).set_plain(plain.view());
        if (!result && converted)
            converted =
                Error{join({"the conversion of ", value.type().name, " refused: ", result.error().message})};
    }

    void walk_keyed(const ConstValueView& container) {
        std::vector<Entity> handles;
        auto record = [&](Entity& handle) {
            visitor_.call(visitor_.function, handle);
            if (writes_) handles.push_back(handle);
        };
        HandleWalk keys{visitor_for(record), false};
        container.each_entry([&](const ConstValueView& key, const ConstValueView& element) {
            keys.walk(key);
            if (container.type().shape == Shape::map) walk(element);
        });
        changed += keys.changed;
        if (writes_ && keys.changed != 0) rekey(ValueView::from_const(container), handles);
    }

    void rekey(const ValueView& container, const std::vector<Entity>& handles) {
        if (container.type().rekey == nullptr)
            fail({"each_handle(): the keys of ", container.type().name,
                  " cannot be changed. Use a std::map or a std::set."});
        auto replay = [&, next = std::size_t{0}](Entity& handle) mutable {
            if (next < handles.size()) handle = handles[next++];
        };
        HandleWalk keys{visitor_for(replay), true};
        const std::size_t before = container.count();
        // Every entry must go back into the container, even if the conversion of a key fails.
        FirstError errors;
        container.rekey([&](const ValueView& key) { errors.attempt([&] { keys.walk(key); }); });
        dropped += keys.dropped + before - container.count();
        if (converted) converted = keys.converted;
        errors.rethrow();
    }

    HandleVisitor visitor_;
    bool writes_;
};

}  // namespace

std::size_t visit_handles(const ConstValue& value, HandleVisitor visitor) {
    HandleWalk{visitor, false}.walk(ValueAccess::view_of(value));
    return 0;
}

std::size_t visit_handles(const Value& value, HandleVisitor visitor) {
    if (!may_hold_handles(ValueAccess::view_of(value).type())) return 0;
    HandleWalk handles{visitor, true};
    const Result<> result = value.try_edit([&](const Value& plain) {
        handles.walk(ValueAccess::view_of(plain));
        if (!handles.converted) fail({"each_handle(): ", handles.converted.error().message});
    });
    if (!result)
        fail(
            {"each_handle(): the conversion of ", value.type().name(), " refused: ", result.error().message});
    return handles.dropped;
}

Result<std::size_t> try_visit_handles(const ValueView& value, HandleVisitor visitor) {
    HandleWalk handles{visitor, true};
    handles.walk(value);
    if (!handles.converted) return handles.converted.error();
    return handles.dropped;
}

bool handles_change_in_place(const Description& type) {
    return changes_in_place(type, nullptr);
}

}  // namespace weft::detail
