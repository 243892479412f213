#pragma once

#include <cstdint>
#include <vector>

#include <weft/space/transform.hpp>
#include <weft/weft.hpp>

namespace weft::detail {

/// A parent's transform, with the trigonometry that its children share.
class ParentFrame {
public:
    ParentFrame() = default;
    explicit ParentFrame(const space::Transform& parent)
        : parent_(parent),
          turn_(parent.rotation == 0 ? space::Vec2{1, 0} : space::direction(parent.rotation)),
          sense_((parent.scale.x < 0) == (parent.scale.y < 0) ? 1.0F : -1.0F) {}

    [[nodiscard]] space::Transform place(const space::Transform& child) const {
        return {parent_.position + turned(child.position * parent_.scale, turn_),
                parent_.rotation + sense_ * child.rotation, parent_.scale * child.scale};
    }

private:
    space::Transform parent_;
    space::Vec2 turn_{1, 0};
    float sense_ = 1;  // In a mirror, children turn the other way.
};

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
                frame = ParentFrame(step.parent == LinkStep::root ? locate_root(parent) : placed_[step.parent]);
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
