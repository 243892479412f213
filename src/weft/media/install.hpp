#pragma once

// The two calls that join the module to a game: `install` for a scene, and `describe` for a schema. The
// schema is a template parameter, so that this module need not depend on `weft::save`.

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
