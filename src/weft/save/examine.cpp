// Looks into binary saves without the game's code. The parser checks the shape of every value, and a trial
// load into an empty world, which leaves out the game's types, checks the entities and the clocks. Links are
// then checked for what no kind allows.

#include <weft/save/detail/examine.hpp>

#include <weft/save/binary/private/binary.hpp>
#include <weft/save/compare/private/documents.hpp>
#include <weft/save/io/private/files.hpp>
#include <weft/save/json/private/json.hpp>
#include <weft/save/saves.hpp>
#include <weft/weft.hpp>

namespace weft::detail::saving {
namespace {

/// `world` has the save's entities.
std::optional<std::string> find_problem_in_any_kind(const SavedLinks& links, const World& world) {
    TypeInfo kind;
    kind.name = links.type->name;
    std::vector<LinkPair> pairs;
    for (std::size_t i = 0; i < links.pairs.size() / 2; ++i) {
        const LinkPair pair = pairs.emplace_back(pair_at(links.pairs, i));
        if (!world.alive(pair.source) || !world.alive(pair.target))
            return join({name_link(kind, pair), " has an end that is not alive."});
    }
    if (auto problem = find_problem_in_pairs({&kind, {.many = true}}, pairs)) return problem;
    if (const auto half = links.symmetric ? PairIndex{pairs}.find_half() : std::nullopt)
        return half_of_a_pair(kind, pairs[*half]);
    return std::nullopt;
}

}  // namespace

Result<std::shared_ptr<Document>> examine(Bytes bytes, LoadOptions options) {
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
                                              ": a map or a set has the same key twice."}))};
    }
    Schema schema;
    schema.skip<Name>();
    schema.skip<Random>();
    schema.skip<Stowed>();
    std::vector<std::string> unknown;
    options.unknown = &unknown;
    World world;
    if (const Result<> loaded = from_binary(world, schema, bytes, options); !loaded) return loaded.error();
    std::optional<std::string> problem = find_stray_switch(*document);
    for (const SavedLinks& links : document->links) {
        if (!problem) problem = find_problem_in_any_kind(links, world);
    }
    if (problem) return Error{from_source(options.source, *problem)};
    return std::make_shared<Document>(std::move(*document));
}

Result<std::shared_ptr<Document>> examine_file(const std::filesystem::path& path, const LoadLimits& limits) {
    Result<std::string> content = read_file(path, limits);
    if (!content) return content.error();
    const auto file = std::make_shared<std::pair<std::string, std::shared_ptr<Document>>>();
    file->first = std::move(*content);
    const auto document = examine(bytes_of(file->first), {.limits = limits, .source = to_text(path)});
    if (!document) return document.error();
    file->second = *document;
    // This pointer leads to the document, and owns the bytes as well.
    return std::shared_ptr<Document>{file, file->second.get()};
}

SaveSummary summarise(const Document& save) {
    return {count_entities(save), save.types.size(), save.time.fixed.tick, hash_whole(save)};
}

void print_json(const Document& save, const std::function<void(std::string_view)>& write) {
    JsonPrinter json;
    json.drain = write;
    emit(save, json);
    write(json.text + '\n');
}

std::vector<Difference> diff_saves(const Document& left, const Document& right, std::size_t most) {
    return compare(left, right, most);
}

}  // namespace weft::detail::saving
