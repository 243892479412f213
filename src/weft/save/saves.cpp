// The public calls that save and load. A save turns the world into a document and writes that, and a load
// hands the file to the reader of its format.

#include <weft/save/saves.hpp>

#include <algorithm>

#include <weft/save/binary/private/binary.hpp>
#include <weft/save/io/private/files.hpp>
#include <weft/save/json/private/json.hpp>

namespace weft {

using namespace detail::saving;

namespace {

/// As `document_of`, but it also reports misuse for a world that no load would accept.
Document loadable_document(const auto& state, const Schema& schema, const char* call) {
    Document document = document_of(state, schema, call);
    require_loadable(document, call);
    return document;
}

Result<> write_file(const Document& document, const std::filesystem::path& path) {
    const auto matches = [](char given, char lower) { return given == lower || given == lower - 'a' + 'A'; };
    const bool as_json = std::ranges::equal(to_text(path.extension()), std::string_view{".json"}, matches);
    return as_json ? replace_file(path, bytes_of(write_json(document)))
                   : replace_file(path, write_binary(document));
}

}  // namespace

std::string to_json(const World& world, const Schema& schema) {
    return write_json(loadable_document(world, schema, "to_json()"));
}

std::vector<std::byte> to_binary(const World& world, const Schema& schema) {
    return write_binary(loadable_document(world, schema, "to_binary()"));
}

std::string to_json(const Snapshot& snapshot, const Schema& schema) {
    return write_json(loadable_document(snapshot, schema, "to_json()"));
}

std::vector<std::byte> to_binary(const Snapshot& snapshot, const Schema& schema) {
    return write_binary(loadable_document(snapshot, schema, "to_binary()"));
}

Result<> from_json(World& world, const Schema& schema, std::string_view text, const LoadOptions& options) {
    LoadContext context{catalog_of(schema), options};
    return context.finish(load_json(world, text, context));
}

Result<> from_binary(World& world, const Schema& schema, std::span<const std::byte> bytes,
                     const LoadOptions& options) {
    LoadContext context{catalog_of(schema), options};
    return context.finish(load_binary(world, bytes, context));
}

Result<> save_file(const World& world, const Schema& schema, const std::filesystem::path& path) {
    return write_file(loadable_document(world, schema, "save_file()"), path);
}

Result<> save_file(const Snapshot& snapshot, const Schema& schema, const std::filesystem::path& path) {
    return write_file(loadable_document(snapshot, schema, "save_file()"), path);
}

Result<> load_file(World& world, const Schema& schema, const std::filesystem::path& path,
                   const LoadOptions& options) {
    return parse_file(path, options, [&](std::string_view content, const LoadOptions& named) {
        const Bytes bytes = bytes_of(content);
        return looks_binary(bytes) ? from_binary(world, schema, bytes, named)
                                   : from_json(world, schema, content, named);
    });
}

}  // namespace weft
