#pragma once

// Carries whole components, resources and events between Python and Weft, whatever their flavour.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "record.hpp"

namespace weft::python {

/// Values on their way into Weft. Making them may run Python code, so it comes before the `Entry`.
class Values {
public:
    explicit Values(Keeper& keeper) : keeper_(keeper) {}
    /// One value for each of the components.
    Values(Keeper& keeper, const nb::tuple& components);
    Values(const Values&) = delete;
    Values& operator=(const Values&) = delete;
    ~Values();

    /// Adds a component, resource or event.
    const UntypedValue& add(nb::handle value);
    /// Adds the data of a link, or the default of a kind of link.
    const UntypedValue& add_link(nb::handle kind_or_value);
    /// Adds an array of values of one class.
    void add_array(const Kind& kind, const nb::tuple& values);
    /// Adds an array of records that is the caller's.
    void add_bytes(const Kind& kind, const void* bytes) { list_.emplace_back(kind.id, bytes); }

    [[nodiscard]] std::span<const UntypedValue> list() const { return list_; }

private:
    /// The memory of one entry of the list, in whichever member its flavour uses.
    struct Block {
        std::vector<std::uint64_t> words;
        std::vector<Cell*> cells;
        std::vector<Name> names;
    };

    const UntypedValue& add(const Kind& kind, std::span<PyObject* const> values);

    Keeper& keeper_;
    std::vector<UntypedValue> list_;
    std::vector<Block> blocks_;
};

/// A value that stands alone: a read-only copy of a record or name, or the object itself. Neither this nor
/// `live_value` runs Python code.
[[nodiscard]] nb::object detached_value(const Kind& kind, const void* value);
/// A value that follows the world: a proxy for a record, and otherwise as `detached_value`. Null is None.
[[nodiscard]] nb::object live_value(Site& site, const Kind& kind, Place place, const void* value,
                                    bool writable);

}  // namespace weft::python
