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
    /// Encoded values of one type, one after another.
    struct Encoded {
        std::shared_ptr<const Codec> codec;
        std::vector<std::byte> values;
        /// Only for a prefab from a file: the `Forecast` of each value.
        std::vector<std::size_t> forecasts;
    };

    struct Column : Encoded {
        /// The entity that has each value.
        std::vector<std::uint32_t> owners;
        /// Whether each value starts switched off.
        std::vector<bool> off;
    };

    struct Link {
        std::uint32_t source = 0;
        std::uint32_t target = 0;
    };

    /// The links of one kind.
    struct Kind {
        /// A prefab may outlive all else that knows a run-time kind.
        SharedType type;
        LinkTraits traits;
        std::string name;
        /// In order of linking. A symmetric pair is listed once.
        std::vector<Link> links{};
        /// A value for each link, if the kind carries data.
        Encoded data{};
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
    /// Adds a kind that has no links yet.
    Kind& add_kind(const Listing& listing);
    /// Fills `by_path`, once `tree` is complete.
    void sort_paths();
    /// The child with that path from the root, or else all the children whose paths end that way.
    [[nodiscard]] std::span<const std::uint32_t> find(std::string_view path) const;

    std::size_t size = 0;
    /// By the component's name.
    ByName<Column> columns;
    /// In the order in which their links are made.
    std::vector<Kind> kinds;
    // Only for a prefab from a file.
    std::vector<TreeEntry> tree;
    /// The children that have names, sorted by their own name, then their parent's, and so on up.
    std::vector<std::uint32_t> by_path;
    /// Only for a prefab from a world.
    std::unordered_map<Entity, std::uint32_t> originals;
};

}  // namespace weft::detail::saving
