#pragma once

#include <string>
#include <vector>

#include <weft/save.hpp>
#include <weft/save/private/binary.hpp>

namespace weft::detail::saving {

/// Reads a binary save, and checks all that can be checked without the game's code.
/// The document points into the bytes.
inline Result<Document> examine(Bytes bytes, LoadOptions options) {
    Budget budget{options.limits.max_memory};
    Result<Document> document = read_binary(bytes, options.limits, budget);
    if (!document) return Error{from_source(options.source, document.error().message)};
    // A load without the game's types still checks the entities and the clocks.
    Schema schema;
    schema.skip<Name>();
    schema.skip<Random>();
    std::vector<std::string> unknown;
    options.unknown = &unknown;
    World world;
    if (const Result<> loaded = from_binary(world, schema, bytes, options); !loaded) return loaded.error();
    return document;
}

}  // namespace weft::detail::saving
