// Finds a prefab's entities by handle and by path. Paths are sorted by their last name first, so all the
// children whose paths end in the same way lie together, and one binary search finds them.

#include <weft/save/prefab/private/blueprint.hpp>

#include <algorithm>

namespace weft::detail::saving {

std::optional<std::uint32_t> Blueprint::index_of(Entity handle) const {
    if (!tree.empty()) {
        const bool known = generation_of(handle) == 1 && slot_of(handle) < size;
        return known ? std::optional{slot_of(handle)} : std::nullopt;
    }
    const auto entry = originals.find(handle);
    return entry != originals.end() ? std::optional{entry->second} : std::nullopt;
}

Blueprint::Kind& Blueprint::add_kind(const Listing& listing) {
    Kind& kind = kinds.emplace_back(Kind{listing.owner, listing.link, listing.name});
    if (listing.link.data) kind.data.codec = listing.codec;
    return kind;
}

void Blueprint::sort_paths() {
    for (std::uint32_t index = 1; index < tree.size(); ++index) {
        if (!tree[index].name.empty()) by_path.push_back(index);
    }
    std::ranges::sort(by_path, [&](std::uint32_t left, std::uint32_t right) {
        std::uint32_t a = left;
        std::uint32_t b = right;
        for (; a != b && a != 0 && b != 0; a = tree[a].parent, b = tree[b].parent) {
            if (const int order = tree[a].name.compare(tree[b].name); order != 0) return order < 0;
        }
        return a == b ? left < right : a == 0;
    });
}

std::span<const std::uint32_t> Blueprint::find(std::string_view path) const {
    // Zero if the child's path ends with `path`. Otherwise its sign says whether the child is sorted before
    // or after those that do.
    const auto side = [&](std::uint32_t index) {
        for (std::string_view rest = path; index != 0; index = tree[index].parent) {
            const std::size_t slash = rest.rfind('/');
            const int order = tree[index].name.compare(rest.substr(slash + 1));
            if (order != 0 || slash == std::string_view::npos) return order;
            rest = rest.substr(0, slash);
        }
        return -1;
    };
    const auto found = std::ranges::equal_range(by_path, 0, {}, side);
    if (found.empty()) return {};
    std::uint32_t top = found.front();
    for (auto left = std::ranges::count(path, '/'); left > 0; --left) top = tree[top].parent;
    return {&found.front(), tree[top].parent == 0 ? 1 : found.size()};
}

}  // namespace weft::detail::saving
