#pragma once

#include <weft/media/sprite.hpp>
#include <weft/weft.hpp>

namespace weft::media {

/// Lets a `Window` show the scene and feed it input. It adds the transient resources `Input`, `InputQueue`,
/// `Camera`, `Poses` and `Canvas`, and the systems that keep them. The scene also runs with no window.
/// A new world in the scene gets the resources in its first frame. Installing again adds only what is
/// missing.
void install(Scene& scene);

/// Lists this module's state in a `weft::Schema`.
template <class Schema>
void describe(Schema& schema) {
    schema.template component<Sprite>("sprite");
}

}  // namespace weft::media
