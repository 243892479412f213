// A save, a recording or a prefab can hold any number. These rules refuse those that would overflow.
#pragma once

#include "levels.hpp"

namespace arena {

inline Result<> check_range(std::string_view what, int value, int lowest, int highest) {
    if (value >= lowest && value <= highest) return {};
    std::string message{what};
    message.append(" must be from ").append(std::to_string(lowest)).append(" to ");
    return Error{message.append(std::to_string(highest)).append(".")};
}

inline Result<> check_bounty(const Bounty& bounty) {
    return check_range("points", bounty.points, 0, 1'000'000);
}

inline Result<> check_experience(const Experience& experience) {
    const Result<> level = check_range("level", experience.level, 1, 10'000);
    return level ? check_range("points", experience.points, 0, 1'000'000'000) : level;
}

inline void add_ranges(Scene& scene, Schema&) {
    scene.world.validate<Bounty>(check_bounty).detach();
    scene.world.validate<Experience>(check_experience).detach();
}

}  // namespace arena
