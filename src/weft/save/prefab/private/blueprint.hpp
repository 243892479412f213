#pragma once

// What a prefab is made of. Its entities are numbered from 0 and its values are kept encoded, so it depends
// on no world, and each spawn decodes fresh values with new handles. It never changes once it is built.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <weft/save/schema/private/catalog.hpp>

namespace weft::detail::saving {

struct Blueprint {
    struct Column {
        std::shared_ptr<const Codec> codec;
        /// The entity that has each value.
        std::vector<std::uint32_t> owners;
        std::vector<std::byte> values;
        /// Only for a prefab from a file: the `Forecast` of each value.
        std::vector<std::size_t> forecasts;
    };

    struct Link {
        const TypeInfo* kind = nullptr;
        LinkTraits traits;
        std::uint32_t source = 0;
        std::uint32_t target = 0;
        /// A prefab may outlive all else that knows a run-time kind.
        SharedType owner = kind != nullptr ? share(*kind) : nullptr;
    };

    /// An entity's name and parent in a file's tree. Parents come before their children.
    struct TreeEntry {
        std::string name;
        std::uint32_t parent = 0;
    };

    /// How the values of a file's prefab refer to one of its entities.
    static Entity handle_of(std::uint32_t index) { return make_entity(index, 1); }
    /// The entity that a handle in a value refers to, if it is among them.
    [[nodiscard]] std::optional<std::uint32_t> index_of(Entity handle) const;
    /// Fills `by_path`, once `tree` is complete.
    void sort_paths();
    /// The child with that path from the root, or else all the children whose paths end that way.
    [[nodiscard]] std::span<const std::uint32_t> find(std::string_view path) const;

    std::size_t size = 0;
    /// By the component's name.
    ByName<Column> columns;
    /// In order of linking.
    std::vector<Link> links;
    // Only for a prefab from a file.
    std::vector<TreeEntry> tree;
    /// The children that have names, sorted by their own name, then their parent's, and so on up.
    std::vector<std::uint32_t> by_path;
    /// Only for a prefab from a world.
    std::unordered_map<Entity, std::uint32_t> originals;
};

}  // namespace weft::detail::saving
