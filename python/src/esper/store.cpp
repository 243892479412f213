// The entities and components of one of esper's worlds, in a Weft world. Ids and component types are keys of
// Python dictionaries, so they compare and fail as they do in esper. Only a look-up in one of those runs
// Python code, so each call does its look-ups first, and is then atomic for threads and finalisers.

#include <algorithm>
#include <deque>

#include "base/entity.hpp"
#include "bindings.hpp"
#include "esper/view.hpp"

namespace weft::python {
namespace {

// The value of a component. `serial` gives the order in which an entity gained its components.
struct Stored {
    Cell* cell;
    std::uint64_t serial;
};

struct Column {
    TypeId type;
    std::vector<EsperView*> views{};
};

[[noreturn]] void fail_key(nb::handle key) {
    PyErr_SetObject(PyExc_KeyError, nb::make_tuple(key).ptr());
    throw nb::python_error{};
}

// Null if the key is absent.
nb::handle find_in(const nb::dict& dictionary, nb::handle key) {
    const nb::handle found = PyDict_GetItemWithError(dictionary.ptr(), key.ptr());
    if (!found.is_valid() && PyErr_Occurred() != nullptr) throw nb::python_error{};
    return found;
}

class EsperStore {
public:
    EsperStore() : gate_(make<Gate>("world")), world_(gate_->emplace<World>()) {}
    EsperStore(const EsperStore&) = delete;
    EsperStore& operator=(const EsperStore&) = delete;
    ~EsperStore() = default;

    void show(Visit& visit) const {
        visit(gate_);
        for (const nb::dict* dictionary : {&entities_, &columns_by_key_, &single_views_, &multiple_views_})
            visit(*dictionary);
        for (const EsperView& view : views_) view.show(visit);
    }

    [[nodiscard]] nb::dict entities() const { return entities_; }

    nb::object create(const nb::tuple& components) {
        std::vector<std::pair<Column*, nb::handle>> parts;
        parts.reserve(components.size());
        for (const nb::handle component : components) {
            Column* column = &column_for(component.type());
            const auto same = std::ranges::find(parts, column, &std::pair<Column*, nb::handle>::first);
            (same != parts.end() ? *same : parts.emplace_back()) = {column, component};
        }

        const Entry entry{*gate_};
        const EsperId id{++last_id_};
        std::vector<Stored> stored;
        stored.reserve(parts.size());
        std::vector<UntypedValue> values{{type_id<EsperId>(), &id}};
        for (const auto& [column, component] : parts)
            values.push_back(
                UntypedValue::moved(column->type, &stored.emplace_back(store(component, ++serial_))));
        const Entity entity = world_.spawn_values(values);
        nb::object key = nb::cast(id.number);
        entities_[key] = entity;
        for (EsperView& view : views_) view.consider(id.number, entity);
        return key;
    }

    void erase(nb::handle key) {
        const Entity entity = require(key);
        const Entry entry{*gate_};
        const std::int64_t id = id_of(entity);
        for (EsperView& view : views_) view.forget(id, entity);
        world_.despawn(entity);
        nb::del(entities_[nb::cast(id)]);
    }

    void add(nb::handle key, nb::handle component, nb::handle type) {
        const Column& column = column_for(type);
        const Entity entity = require(key);
        const Entry entry{*gate_};
        const std::int64_t id = id_of(entity);
        const Stored* old = find(entity, &column);
        Stored stored = store(component, old != nullptr ? old->serial : ++serial_);
        for (EsperView* view : column.views) view->forget(id, entity);
        world_.set_values(entity, {UntypedValue::moved(column.type, &stored)});
        for (EsperView* view : column.views) view->consider(id, entity);
    }

    // Without `strict`, a missing component gives None. A type that no entity has is missed first.
    nb::object remove(nb::handle key, nb::handle type, bool strict) {
        const Column* column = find_column(type);
        const Entity entity = entity_for(key);
        if (!entity && column != nullptr && !world_.query({column->type}).empty()) fail_key(key);
        const Stored* stored = find(entity, column);
        if (stored == nullptr && strict) fail_key(type);
        if (stored == nullptr) return nb::none();
        nb::object component = nb::borrow(object_at(stored));
        const Entry entry{*gate_};
        for (EsperView* view : column->views) view->forget(id_of(entity), entity);
        world_.remove(entity, column->type);
        return component;
    }

    nb::handle get(nb::handle key, nb::handle type) const {
        const Column* column = find_column(type);
        const Stored* stored = find(require(key), column);
        if (stored == nullptr) fail_key(type);
        return object_at(stored);
    }

    nb::handle try_get(nb::handle key, nb::handle type, nb::handle absent) const {
        const Column* column = find_column(type);
        const Stored* stored = find(entity_for(key), column);
        return stored != nullptr ? object_at(stored) : absent;
    }

    bool has(nb::handle key, nb::handle type) const {
        const Column* column = find_column(type);
        return find(require(key), column) != nullptr;
    }

    nb::list components(nb::handle key) const {
        const Entity entity = require(key);
        std::vector<const Stored*> found;
        for (const TypeId type : world_.components(entity)) {
            if (type != type_id<EsperId>())
                found.push_back(static_cast<const Stored*>(world_.try_get(entity, type)));
        }
        std::ranges::sort(found, {}, &Stored::serial);
        const NoCollection pause;
        nb::list objects;
        for (const Stored* stored : found) objects.append(object_at(stored));
        return objects;
    }

    // `key` is one type if `bare`, and otherwise a tuple of them.
    nb::object view(nb::handle key, bool bare) {
        const nb::dict& known = bare ? single_views_ : multiple_views_;
        const nb::handle index = find_in(known, key);
        return views_[index.is_valid() ? nb::cast<std::size_t>(index) : add_view(known, key, bare)].list();
    }

    void reset_views() {
        const Entry entry{*gate_};
        for (EsperView& view : views_) view.reset();
    }

    void clear() {
        const Claim finalises_last{*gate_};
        reset_views();
        world_.clear();
        entities_.clear();
        last_id_ = 0;
    }

private:
    [[nodiscard]] Entity entity_for(nb::handle key) const {
        const nb::handle found = find_in(entities_, key);
        return found.is_valid() ? require_entity(found) : Entity{};
    }

    [[nodiscard]] Entity require(nb::handle key) const {
        const Entity entity = entity_for(key);
        if (!entity) fail_key(key);
        return entity;
    }

    [[nodiscard]] std::int64_t id_of(Entity entity) const { return world_.get<const EsperId>(entity).number; }

    [[nodiscard]] const Stored* find(Entity entity, const Column* column) const {
        return column != nullptr ? static_cast<const Stored*>(world_.try_get(entity, column->type)) : nullptr;
    }

    [[nodiscard]] Stored store(nb::handle component, std::uint64_t serial) const {
        return {gate_->keeper->hold(component), serial};
    }

    [[nodiscard]] Column* find_column(nb::handle key) const {
        const nb::handle index = find_in(columns_by_key_, key);
        return index.is_valid() ? columns_[nb::cast<std::size_t>(index)].get() : nullptr;
    }

    Column& column_for(nb::handle key) {
        if (Column* column = find_column(key)) return *column;
        const std::size_t index = columns_.size();
        TypeDefinition definition = object_type("component " + std::to_string(index));
        definition.size = sizeof(Stored);
        definition.alignment = alignof(Stored);
        definition.copy = nullptr;
        columns_.push_back(std::make_unique<Column>(Column{world_.define_type(definition)}));
        columns_by_key_.attr("setdefault")(key, index);
        return *find_column(key);
    }

    std::size_t add_view(const nb::dict& known, nb::handle key, bool bare) {
        std::vector<Column*> columns;
        for (const nb::handle type : bare ? nb::make_tuple(key) : nb::borrow<nb::tuple>(key))
            columns.push_back(&column_for(type));
        std::vector<TypeId> types(columns.size());
        std::ranges::transform(columns, types.begin(), &Column::type);
        const std::size_t index = views_.size();
        EsperView& view = views_.emplace_back(world_, *gate_->keeper, std::move(types), bare);
        for (Column* column : columns) column->views.push_back(&view);
        known[key] = index;
        return index;
    }

    Owner<Gate> gate_;
    World& world_;
    nb::dict entities_;
    // These give indices into the two lists below.
    nb::dict columns_by_key_;
    nb::dict single_views_;
    nb::dict multiple_views_;
    std::vector<std::unique_ptr<Column>> columns_;
    std::deque<EsperView> views_;
    std::int64_t last_id_ = 0;
    std::uint64_t serial_ = 0;
};

}  // namespace

void bind_esper(nb::module_& module) {
    const auto any = nb::arg().none();
    bind_collected<EsperStore>(module, "EsperStore")
        .def(nb::init<>())
        .def("entities", &EsperStore::entities)
        .def("create", &EsperStore::create)
        .def("erase", &EsperStore::erase, any)
        .def("add", &EsperStore::add, any, any, any)
        .def("remove", &EsperStore::remove, any, any, nb::arg())
        .def("get", &EsperStore::get, any, any)
        .def("try_get", &EsperStore::try_get, any, any, any)
        .def("has", &EsperStore::has, any, any)
        .def("components", &EsperStore::components, any)
        .def("view", &EsperStore::view, any, nb::arg())
        .def("reset_views", &EsperStore::reset_views)
        .def("clear", &EsperStore::clear);
}

}  // namespace weft::python
