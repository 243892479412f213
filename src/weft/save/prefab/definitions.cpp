// Definitions go through the reader of saves, with an empty catalog. The memory that the text would need is
// forecast and checked against the limits before any of it is read into the value.

#include <weft/save/prefab/definitions.hpp>

#include <weft/save/io/private/files.hpp>
#include <weft/save/load/private/load_context.hpp>

namespace weft::detail::saving {

Result<> parse_into(const Description& type, void* value, std::string_view text, const LoadOptions& options) {
    const Layout check_loadable{type};
    const Catalog nothing_listed;
    LoadContext context{nothing_listed, options};
    Tree tree{context.budget};
    if (!context.check(tree.parse(text, options.limits))) return context.finish(false);
    Forecast forecast;
    forecast.expect(type);
    tree.root().emit(forecast);
    return context.finish(context.has_room(forecast) && context.read(type, tree.root(), value));
}

Result<> load_into(const Description& type, void* value, const std::filesystem::path& path,
                   const LoadOptions& options) {
    return parse_file(path, options, [&](std::string_view content, const LoadOptions& named) {
        return parse_into(type, value, content, named);
    });
}

}  // namespace weft::detail::saving
