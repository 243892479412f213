#pragma once

// The native base of `weft.World`. A world of its own has a gate of its own, and a scene's world has its
// app's.

#include <memory>

#include "site.hpp"

namespace weft::python {

struct WorldObject {
    WorldObject(nb::handle self, Owner<Gate> its_gate, World& world);
    WorldObject(const WorldObject&) = delete;
    WorldObject& operator=(const WorldObject&) = delete;
    ~WorldObject() {
        if (site->wrapper.is(object)) site->wrapper = {};
    }

    void show(Visit& visit) const { visit(gate); }
    [[nodiscard]] Site& operator*() const { return *site; }

    Owner<Gate> gate;
    std::shared_ptr<Site> site;
    /// The Python object that this is a part of.
    nb::handle object;
};

/// The methods of `World` are bound in several files.
using WorldClass = nb::class_<WorldObject>;

WorldClass bind_world(nb::module_& module);

}  // namespace weft::python
