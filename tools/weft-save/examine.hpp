#pragma once

#include <string>
#include <vector>

#include <weft/save.hpp>
#include <weft/save/binary/private/binary.hpp>
#include <weft/save/schema/private/catalog.hpp>

namespace weft::detail::saving {

/// Reads a binary save, and checks all that can be checked without the game's code.
/// The document points into the bytes.
inline Result<Document> examine(Bytes bytes, LoadOptions options) {
    Budget budget{options.limits.max_memory};
    Result<Document> document = read_binary(bytes, options.limits, budget);
    if (!document) return Error{from_source(options.source, document.error().message)};
    const SavedType* repeater = nullptr;
    each_values(*document, [&](const SavedValues& saved) {
        if (repeater == nullptr && saved.type->layout->repeats_a_key(saved.values.bytes()))
            repeater = saved.type;
    });
    if (repeater != nullptr) {
        return Error{
            from_source(options.source, join({name_of(repeater->category), " ", in_quotes(repeater->name),
                                              ": a map has the same key twice."}))};
    }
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
