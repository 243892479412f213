#pragma once

#include <weft/space/transform.hpp>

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

}  // namespace weft::detail
