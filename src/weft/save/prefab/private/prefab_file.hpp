#pragma once

// What the reader of a file of prefabs shares with the builder of each one. A prefab may extend one that
// comes later in its file, so prefabs are built on demand, and those in progress are tracked to catch cycles.

#include <cstddef>
#include <memory>
#include <string_view>
#include <vector>

#include <weft/save/load/private/load_context.hpp>
#include <weft/save/prefab/prefab.hpp>
#include <weft/save/prefab/private/blueprint.hpp>

namespace weft::detail::saving {

struct PrefabLibrary {
    Schema schema;
    ByName<Prefab> prefabs{};
};

template <class Value>
std::vector<std::string_view> keys_of(const ByName<Value>& all) {
    std::vector<std::string_view> names;
    names.reserve(all.size());
    for (const auto& entry : all) names.emplace_back(entry.first);
    return names;
}

/// The prefabs of one file. Each is built when it is first needed.
class PrefabFile {
public:
    PrefabFile(const PrefabLibrary& library, LoadContext& its_context, bool is_rehearsal)
        : context(its_context), rehearsing(is_rehearsal), library_(library) {}

    bool read(Element root);
    /// The prefab that an `extends` names, or null on failure.
    const Blueprint* base(Element name, std::size_t depth);
    bool count_entity(Element at);

    LoadContext& context;
    /// A rehearsal makes no values, and charges the budget the least that they would take.
    const bool rehearsing;
    ByName<Prefab> built;

private:
    bool build(Element definition, std::size_t depth);

    const PrefabLibrary& library_;
    ByName<Element> definitions_;
    std::vector<std::string_view> in_progress_;
    std::size_t entities_ = 0;
};

/// Builds one definition, or returns null on failure. `depth` counts the children and bases that led here.
[[nodiscard]] std::shared_ptr<Blueprint> build_prefab(PrefabFile& file, Element definition,
                                                      std::size_t depth);

}  // namespace weft::detail::saving
