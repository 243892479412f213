#include <weft/save/prefab/private/blueprint.hpp>

#include <algorithm>

namespace weft::detail::saving {

std::optional<std::uint32_t> Blueprint::index_of(Entity handle) const {
    if (!places.empty()) {
        const bool known = generation_of(handle) == 1 && slot_of(handle) < size;
        return known ? std::optional{slot_of(handle)} : std::nullopt;
    }
    const auto entry = originals.find(handle);
    return entry != originals.end() ? std::optional{entry->second} : std::nullopt;
}

void Blueprint::sort_paths() {
    for (std::uint32_t index = 1; index < places.size(); ++index) {
        if (!places[index].name.empty()) by_path.push_back(index);
    }
    std::ranges::sort(by_path, [&](std::uint32_t left, std::uint32_t right) {
        std::uint32_t a = left;
        std::uint32_t b = right;
        for (; a != b && a != 0 && b != 0; a = places[a].parent, b = places[b].parent) {
            if (const int order = places[a].name.compare(places[b].name); order != 0) return order < 0;
        }
        return a == b ? left < right : a == 0;
    });
}

std::span<const std::uint32_t> Blueprint::find(std::string_view path) const {
    // Zero if the child's path ends with `path`, and otherwise the side of those on which it is sorted.
    const auto side = [&](std::uint32_t index) {
        for (std::string_view rest = path; index != 0; index = places[index].parent) {
            const std::size_t slash = rest.rfind('/');
            const int order = places[index].name.compare(rest.substr(slash + 1));
            if (order != 0 || slash == std::string_view::npos) return order;
            rest = rest.substr(0, slash);
        }
        return -1;
    };
    const auto found = std::ranges::equal_range(by_path, 0, {}, side);
    if (found.empty()) return {};
    std::uint32_t top = found.front();
    for (auto left = std::ranges::count(path, '/'); left > 0; --left) top = places[top].parent;
    return {&found.front(), places[top].parent == 0 ? 1 : found.size()};
}

}  // namespace weft::detail::saving
