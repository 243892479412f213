// Files of prefabs, and the set that they add to. A file is first rehearsed, to see that it fits the limits,
// and then built aside. The set changes only once every prefab in the file has been built.

#include <weft/save/prefab/private/prefab_file.hpp>

#include <algorithm>

#include <weft/save/io/private/files.hpp>
#include <weft/seams/detail/state.hpp>

namespace weft {
namespace detail::saving {
namespace {

/// Rehearses the file, since a few lines of `extends` can ask for any number of values. Mistakes are left for
/// the reading itself to report.
bool has_room(const PrefabLibrary& library, LoadContext& context, Element root) {
    std::vector<std::string> unknown;
    const LoadOptions options{.limits = context.limits,
                              .unknown = context.allows_unknown() ? &unknown : nullptr};
    LoadContext rehearsal{context.catalog, options};
    rehearsal.budget = context.budget;
    return PrefabFile{library, rehearsal, true}.read(root) || !rehearsal.budget.overdrawn() ||
           context.refuse(context.budget.complaint());
}

}  // namespace

bool PrefabFile::read(Element root) {
    if (!context.expect(root, Token::object)) return false;
    if (root.find("weft_save"))
        return context.refuse("it is a save, not a file of prefabs. Use load_as_prefab().");
    for (const Element definition : root) {
        if (library_.prefabs.contains(definition.key())) {
            return context.refuse(definition, {"an earlier file has a prefab of this name. Rename one."});
        }
        definitions_.emplace(definition.key(), definition);
    }
    return std::ranges::all_of(definitions_, [&](const auto& entry) {
        return built.contains(entry.first) || build(entry.second, 0);
    });
}

bool PrefabFile::build(Element definition, std::size_t depth) {
    in_progress_.push_back(definition.key());
    std::shared_ptr<Blueprint> blueprint = build_prefab(*this, definition, depth);
    in_progress_.pop_back();
    return blueprint && built.emplace(definition.key(), Prefab{std::move(blueprint)}).second;
}

const Blueprint* PrefabFile::base(Element name, std::size_t depth) {
    if (!context.expect(name, Token::string) || !count_entity(name)) return nullptr;
    const std::string_view text = name.scalar().text;
    if (const auto earlier = library_.prefabs.find(text); earlier != library_.prefabs.end()) {
        return &blueprint_of(earlier->second);
    }
    const auto definition = definitions_.find(text);
    if (definition == definitions_.end()) {
        std::vector<std::string_view> names = keys_of(library_.prefabs);
        for (const auto& entry : definitions_) names.emplace_back(entry.first);
        context.refuse(name, {in_quotes(text), " is not a known prefab. ", suggest(text, names)});
        return nullptr;
    }
    if (auto link = std::ranges::find(in_progress_, text); link != in_progress_.end()) {
        std::string cycle;
        for (; link != in_progress_.end(); ++link) cycle += in_quotes(*link) + " -> ";
        context.refuse(name, {"prefabs extend each other in a cycle: ", cycle, in_quotes(text), "."});
        return nullptr;
    }
    if (!built.contains(text) && !build(definition->second, depth)) return nullptr;
    return &blueprint_of(built.find(text)->second);
}

bool PrefabFile::count_entity(Element at) {
    const std::size_t most = std::min<std::size_t>(context.limits.max_prefab_entities, none);
    return ++entities_ <= most ||
           context.refuse(at,
                          {over_limit("its prefabs expand to more entities", "max_prefab_entities", most)});
}

}  // namespace detail::saving

using namespace detail::saving;

Prefabs::Prefabs(const Schema& schema) : library_(std::make_unique<PrefabLibrary>(PrefabLibrary{schema})) {}
Prefabs::Prefabs(Prefabs&& other) noexcept = default;
Prefabs& Prefabs::operator=(Prefabs&& other) noexcept = default;
Prefabs::~Prefabs() = default;

PrefabLibrary& Prefabs::library() const {
    if (!library_) detail::fail("A Prefabs was used after it was moved from. Assign to it first.");
    return *library_;
}

Result<> Prefabs::parse(std::string_view text, const LoadOptions& options) {
    LoadContext context{catalog_of(library().schema), options};
    Tree tree{context.budget};
    PrefabFile file{library(), context, false};
    const bool succeeded = context.check(tree.parse(text, options.limits)) &&
                           has_room(library(), context, tree.root()) && file.read(tree.root());
    if (succeeded) library().prefabs.merge(file.built);
    return context.finish(succeeded);
}

Result<> Prefabs::load(const std::filesystem::path& path, const LoadOptions& options) {
    return parse_file(path, options,
                      [&](std::string_view text, const LoadOptions& named) { return parse(text, named); });
}

const Prefab& Prefabs::get(std::string_view name) const {
    if (const Prefab* prefab = try_get(name)) return *prefab;
    detail::fail({"Prefabs::get(", in_quotes(name), "): there is no such prefab. ",
                  suggest(name, keys_of(library().prefabs))});
}

const Prefab* Prefabs::try_get(std::string_view name) const {
    const auto entry = library().prefabs.find(name);
    return entry != library().prefabs.end() ? &entry->second : nullptr;
}

std::vector<std::string> Prefabs::names() const {
    const std::vector<std::string_view> all = keys_of(library().prefabs);
    return {all.begin(), all.end()};
}

}  // namespace weft
