#pragma once

#include <cstdint>
#include <vector>

#include <weft/space/parent_frame.hpp>
#include <weft/weft.hpp>

namespace weft::detail {

/// Works down a hierarchy, parents before children.
class HierarchyWalk {
public:
    /// `locate_root(entity)` and `place(entity, parent_frame)` each return the entity's world transform.
    template <class LocateRoot, class Place>
    void run(std::span<const LinkStep> steps, LocateRoot locate_root, Place place) {
        placed_.resize(steps.size());
        Entity parent;
        ParentFrame frame;
        for (std::size_t i = 0; i < steps.size(); ++i) {
            const LinkStep& step = steps[i];
            if (step.target != parent) {
                parent = step.target;
                frame =
                    ParentFrame(step.parent == LinkStep::root ? locate_root(parent) : placed_[step.parent]);
            }
            placed_[i] = place(step.source, frame);
        }
    }

private:
    std::vector<space::Transform> placed_;
};

}  // namespace weft::detail

template <>
inline constexpr weft::Traits weft::traits<weft::detail::HierarchyWalk>{.transient = true};
