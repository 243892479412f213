// Inserting splits the subtree whose place the new slot takes, and erasing merges the two that it leaves.

#include <weft/storage/index/private/slot_trees.hpp>

namespace weft::detail {
namespace {

std::uint32_t priority_of(SlotTrees::Tree top) {
    top = (top ^ top >> 16U) * 0x7FEB352DU;
    top = (top ^ top >> 15U) * 0x846CA68BU;
    return top ^ top >> 16U;
}

}  // namespace

void SlotTrees::insert(Tree& tree, std::uint32_t slot) noexcept {
    const Tree added = slot + 1;
    Tree* place = &tree;
    while (*place != 0 && priority_of(*place) > priority_of(added))
        place = added < *place ? &nodes_[*place - 1].lower : &nodes_[*place - 1].higher;
    Tree* lower = &nodes_[slot].lower;
    Tree* higher = &nodes_[slot].higher;
    for (Tree rest = std::exchange(*place, added); rest != 0;) {
        Tree*& side = rest < added ? lower : higher;
        *side = rest;
        side = rest < added ? &nodes_[rest - 1].higher : &nodes_[rest - 1].lower;
        rest = *side;
    }
    *lower = *higher = 0;
}

bool SlotTrees::erase(Tree& tree, std::uint32_t slot) noexcept {
    Tree* place = &tree;
    while (*place != 0 && *place != slot + 1)
        place = slot + 1 < *place ? &nodes_[*place - 1].lower : &nodes_[*place - 1].higher;
    if (*place == 0) return false;
    auto [lower, higher] = nodes_[slot];
    while (lower != 0 && higher != 0) {
        const bool lower_on_top = priority_of(lower) > priority_of(higher);
        Tree& top = lower_on_top ? lower : higher;
        *place = top;
        place = lower_on_top ? &nodes_[top - 1].higher : &nodes_[top - 1].lower;
        top = *place;
    }
    *place = lower != 0 ? lower : higher;
    return true;
}

std::uint32_t SlotTrees::lowest(Tree tree) const {
    while (nodes_[tree - 1].lower != 0) tree = nodes_[tree - 1].lower;
    return tree - 1;
}

}  // namespace weft::detail
