// Saves, hashes and diffs. Those that only read take a world or a snapshot, and run no Python code.

#include <nanobind/stl/filesystem.h>

#include "base/entity.hpp"
#include "bindings.hpp"
#include "save/schema.hpp"
#include "world/snapshots.hpp"

namespace weft::python {
namespace {

// Calls the function with the `World` or `Snapshot` of the object.
template <class Function>
auto with_state(nb::handle state, Function function) {
    if (nb::isinstance<WorldObject>(state))
        return function(std::as_const(nb::cast<WorldObject&>(state).site->world()));
    if (!nb::isinstance<SnapshotObject>(state))
        fail(PyExc_TypeError, {"Expected a World or a Snapshot, but got ", class_name(state), "."});
    return function(std::as_const(nb::cast<SnapshotObject&>(state).get()));
}

// Rules see the state that is being loaded, so proxies from before and from then must not cross. If the load
// fails, those from before are good again.
class Trial {
public:
    explicit Trial(Site& site) : site_(site), before_(site.timeline) {
        site.begin_timeline();
        own_ = site.timeline;
    }
    Trial(const Trial&) = delete;
    Trial& operator=(const Trial&) = delete;
    ~Trial() {
        if (site_.timeline == own_) site_.timeline = before_;
    }

private:
    Site& site_;
    std::uint64_t before_;
    std::uint64_t own_ = 0;
};

template <class Load>
void load_into(WorldObject& world, const SchemaObject& schema, nb::handle options, Load load) {
    const Reading reading{options};
    // A hook or migration may change the original.
    const Schema own = schema.get();  // NOLINT(performance-unnecessary-copy-initialization)
    const Result<> result = [&] {
        const Change change{*world};
        const Trial trial{*world};
        return load(*change, own, reading.options);
    }();
    reading.finish(result);
}

nb::list differences(nb::handle left, nb::handle right, const SchemaObject& schema, std::size_t most) {
    const std::vector<Difference> found = with_state(left, [&](const auto& first) {
        return with_state(right, [&](const auto& second) { return diff(first, second, schema.get(), most); });
    });
    nb::list rows;
    for (const Difference& one : found)
        rows.append(nb::make_tuple(one.entity, one.type, one.field, one.left, one.right));
    return rows;
}

void bind_writing(nb::module_& module) {
    module.def("to_json", [](nb::handle state, const SchemaObject& schema) {
        return with_state(state, [&](const auto& from) { return to_json(from, schema.get()); });
    });
    module.def("to_binary", [](nb::handle state, const SchemaObject& schema) {
        const auto bytes = with_state(state, [&](const auto& from) { return to_binary(from, schema.get()); });
        return nb::bytes{bytes.data(), bytes.size()};
    });
    module.def(
        "save_file", [](nb::handle state, const SchemaObject& schema, const std::filesystem::path& path) {
            const Result<> saved =
                with_state(state, [&](const auto& from) { return save_file(from, schema.get(), path); });
            if (!saved) fail(PyExc_OSError, {saved.error().message});
        });
    module.def("hash", [](nb::handle state, const SchemaObject& schema) {
        return with_state(state, [&](const auto& from) { return hash(from, schema.get()); });
    });
    module.def("hash_by_type", [](nb::handle state, const SchemaObject& schema) {
        nb::dict hashes;
        for (const TypeHash& part :
             with_state(state, [&](const auto& from) { return hash_by_type(from, schema.get()); }))
            hashes[nb::cast(part.name)] = part.hash;
        return hashes;
    });
    module.def("diff", differences);
}

}  // namespace

void bind_saves(nb::module_& module) {
    bind_writing(module);
    module.def("from_json", [](WorldObject& world, const SchemaObject& schema, const nb::bytes& text,
                               nb::handle options) {
        load_into(world, schema, options, [&](World& into, const Schema& own, const LoadOptions& chosen) {
            return from_json(into, own, {text.c_str(), text.size()}, chosen);
        });
    });
    module.def("from_binary", [](WorldObject& world, const SchemaObject& schema, const nb::bytes& bytes,
                                 nb::handle options) {
        load_into(world, schema, options, [&](World& into, const Schema& own, const LoadOptions& chosen) {
            return from_binary(into, own, {static_cast<const std::byte*>(bytes.data()), bytes.size()},
                               chosen);
        });
    });
    module.def("load_file", [](WorldObject& world, const SchemaObject& schema,
                               const std::filesystem::path& path, nb::handle options) {
        load_into(world, schema, options, [&](World& into, const Schema& own, const LoadOptions& chosen) {
            return load_file(into, own, path, chosen);
        });
    });
}

}  // namespace weft::python
