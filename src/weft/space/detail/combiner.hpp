#pragma once

// The arithmetic of putting a child's transform under its parent's. `combine`, `locate` and the physics stage
// all use it, and so agree to the last bit.

#include <weft/space/transform.hpp>

namespace weft::detail {

/// Does what `combine` does, and remembers the trigonometry that siblings share.
class Combiner {
public:
    space::Transform operator()(const space::Transform& parent, const space::Transform& child) {
        if (parent.rotation != rotation_) {
            rotation_ = parent.rotation;
            turn_ = rotation_ == 0 ? space::Vec2{1, 0} : space::direction(rotation_);
        }
        const bool mirrored = (parent.scale.x < 0) != (parent.scale.y < 0);
        return {parent.position + turned(child.position * parent.scale, turn_),
                parent.rotation + (mirrored ? -child.rotation : child.rotation), parent.scale * child.scale};
    }

private:
    float rotation_ = 0;
    space::Vec2 turn_{1, 0};
};

}  // namespace weft::detail
