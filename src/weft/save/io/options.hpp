#pragma once

// What a caller can choose about a load. The limits bound what a damaged or hostile file can cost, and every
// reader of saves, prefabs and definitions takes them.

#include <cstddef>
#include <string>
#include <vector>

namespace weft {

/// How much a file may ask for. One that asks for more is refused, with the name of the limit.
struct LoadLimits {
    /// The size of a file or text.
    std::size_t max_bytes = std::size_t{1} << 30U;
    /// The bytes that parsing it and making its values may take, not counting the allocator's own.
    std::size_t max_memory = std::size_t{1} << 31U;
    /// How deeply values, children and `extends` may nest. Each level takes stack.
    std::size_t max_depth = 128;
    /// The entity slots of a save, free ones included.
    std::size_t max_entities = std::size_t{1} << 24U;
    /// The entities that all prefabs of one file expand to. Each use of `extends` counts as one more.
    std::size_t max_prefab_entities = 250'000;
    /// The slots that a JSON save implies, by a high handle or by `slots`, but does not list.
    std::size_t max_unlisted_slots = std::size_t{1} << 20U;
};

/// How to read a save, prefabs or definitions.
struct LoadOptions {
    /// What to refuse.
    LoadLimits limits{};
    /// If null, an unknown type, field or key is an error. Otherwise it is left out, and a read that
    /// succeeds appends one message for each such name.
    std::vector<std::string>* unknown = nullptr;
    /// What messages call the text or bytes. A file goes by its path.
    std::string source{};
};

}  // namespace weft
