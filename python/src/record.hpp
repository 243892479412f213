#pragma once

// The instance of a `Struct`. It either owns its bytes, or is a proxy for a value in a world. A proxy keeps
// the value's address for as long as the gate's version stays the same, and otherwise finds the value anew by
// its handle. So it can never reach freed memory, or another entity's value.

#include <array>
#include <cstddef>
#include <cstdint>

#include "site.hpp"

namespace weft::python {

/// Where a record's bytes are.
enum class Origin : std::uint8_t { own, part, component, resource, link, app };

/// What a proxy stands for. A component has no target, and a resource has no entity either.
struct Place {
    Origin origin;
    Entity entity{};
    Entity target{};
};

struct Record {
    /// The bytes, for reading. It raises if they have gone.
    [[nodiscard]] const std::byte* read() { return *version == read_at ? data : find(false); }
    /// The bytes, marked as changed. It also raises if they are read-only.
    [[nodiscard]] std::byte* write() { return *version == written_at ? data : find(true); }

    /// Makes a proxy stand for another entity's component, which the caller has marked if it is writable.
    void point_at(Entity entity, void* value) {
        place.entity = entity;
        data = static_cast<std::byte*>(value);
        read_at = *version;
        written_at = writable ? *version : 0;
    }

    [[nodiscard]] std::byte* find(bool writes);

    PyObject head;
    const Kind* kind;
    std::byte* data;
    /// The gate's version, or a constant.
    const std::uint64_t* version;
    /// The versions at which `data` was found for reading and for writing. None is ever zero.
    std::uint64_t read_at;
    std::uint64_t written_at;
    Place place;
    bool writable;
    /// The world of a proxy, the gate of an app's resource, or the record that this one is a part of.
    PyObject* owner;
    Site* site;
    std::uint64_t timeline;
    /// Where a part lies in its whole.
    std::size_t offset;
    /// Holds the bytes of a record that owns them, if they fit.
    alignas(8) std::array<std::byte, 32> small;
};

/// Null if the object is no `Struct`.
[[nodiscard]] Record* as_record(nb::handle object);
/// A record that owns a copy of the bytes.
[[nodiscard]] nb::object copy_record(const Kind& kind, const void* bytes, bool writable);
/// A proxy, which looks for its value when it is first used.
[[nodiscard]] nb::object make_proxy(Site& site, const Kind& kind, Place place, bool writable);
/// A proxy for a resource of the app behind the gate.
[[nodiscard]] nb::object make_shared_proxy(const Owner<Gate>& gate, const Kind& kind);

void bind_record(nb::module_& module);

}  // namespace weft::python
