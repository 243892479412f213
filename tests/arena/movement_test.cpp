#include "features/movement.hpp"
#include "field.hpp"

namespace arena {

using ArenaMovement = Field;

TEST_F(ArenaMovement, AnyIntentBringsACreatureUpToItsSpeed) {
    const Entity creature = spawn("creature", {});
    world.set(creature, BaseStats{{.health = 1, .speed = 80}}, Intent{.move = {0, 1}});
    run_for(1);
    EXPECT_NEAR(world.get<Motion>(creature).velocity.y, 80, 0.1);
    EXPECT_NEAR(place(creature).y, 75, 5);
}

}  // namespace arena
