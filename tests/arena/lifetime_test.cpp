#include "features/lifetime.hpp"
#include "field.hpp"

namespace arena {

using ArenaLifetime = Field;

TEST_F(ArenaLifetime, AnEntityGoesWhenItsTimeIsUp) {
    const Entity entity = world.spawn(Lifetime{0.5F});
    run(28);
    EXPECT_TRUE(world.alive(entity));
    run(4);
    EXPECT_FALSE(world.alive(entity));
}

}  // namespace arena
