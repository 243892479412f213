// Abilities and their cooldowns. Items, shrines and respawning send the same `Cast` event.
#pragma once

#include "lifetime.hpp"
#include "movement.hpp"
#include "projectiles.hpp"

namespace arena {

enum class Shape {
    bolt,   ///< A fan of bolts.
    shell,  ///< Lobbed at the aim.
    burst,  ///< A blast around the caster.
    self,   ///< Strikes the caster.
};
WEFT_ENUM(Shape, bolt, shell, burst, self);

/// A row of abilities.json.
struct Ability {
    std::string title{};
    Id image{};
    Shape shape = Shape::self;
    float cooldown = 1;
    Strike strike{};
    float range = 300;
    float speed = 400;
    float radius = 6;
    media::Color color{};
};
WEFT_FIELDS(Ability, title, image, shape, cooldown, strike, range, speed, radius, color);

struct KnownAbility {
    Id ability{};
    float wait = 0;  ///< What is left of the cooldown.
};
WEFT_FIELDS(KnownAbility, ability, wait);

struct Caster {
    std::vector<KnownAbility> known{};
};
WEFT_FIELDS(Caster, known);

struct Cast {
    Entity caster{};
    Id ability{};
};
WEFT_FIELDS(Cast, caster, ability);

inline void cast_when_ready(Entity entity, Caster& caster, const Intent& intent, const Stats& stats,
                            Res<const Table<Ability>> abilities, Res<const Time> time,
                            EventWriter<Cast> casts) {
    unsigned bit = 1;
    for (auto& [ability, wait] : caster.known) {
        wait = std::max(0.0F, wait - raised(time->delta, stats.haste));
        if (wait == 0 && (intent.casting & bit) != 0) {
            wait = (*abilities)[ability].cooldown;
            casts.send({entity, ability});
        }
        bit <<= 1U;
    }
}

inline void fire_bolts(const Ability& ability, const Blast& blast, Vec2 toward, const Stats& stats,
                       Commands& commands) {
    constexpr float most = 64;
    const int count = 1 + static_cast<int>(std::min(stats.shots, most));
    for (int shot = 0; shot < count; ++shot) {
        // The first flies true, and the rest fan out to either side.
        const int place = shot % 2 == 0 ? -shot / 2 : (shot + 1) / 2;
        const float heading = angle(toward) + 0.16F * static_cast<float>(place);
        commands.spawn(Transform{blast.position, heading}, Motion{direction(heading) * ability.speed},
                       Collider::circle(ability.radius, 0, blast.layers), Look{ability.image, 20},
                       Lifetime{ability.range / ability.speed},
                       Bolt{blast.strike, 1 + static_cast<int>(std::min(stats.pierce, most))});
    }
}

inline void lob_shell(const Ability& ability, Blast blast, Vec2 toward, Commands& commands) {
    const Vec2 way = limited(toward, ability.range);
    const float seconds = std::max(0.4F, length(way) / ability.speed);
    const Vec2 start = std::exchange(blast.position, blast.position + way);
    commands.spawn(Transform{start}, Motion{way / seconds}, Look{ability.image, 20},
                   Shell{blast, Shell::gravity * seconds / 2});
}

inline void perform_casts(EventReader<Cast> casts, Res<const Table<Ability>> abilities,
                          Query<const Transform, const Intent, const Stats, Optional<const Hero>> casters,
                          EventWriter<Blast> blasts, EventWriter<Struck> strikes, Commands& commands) {
    for (const Cast& cast : casts) {
        const auto caster = casters.try_get(cast.caster);
        if (!caster) continue;
        const auto& [at, intent, stats, hero] = *caster;
        const Ability& ability = (*abilities)[cast.ability];
        Blast blast{at.position, raised(ability.radius, stats.area),
                    hero != nullptr ? layer::enemy : layer::hero, ability.strike, ability.color};
        blast.strike.damage = raised(blast.strike.damage, stats.power);
        switch (ability.shape) {
            case Shape::bolt:
                fire_bolts(ability, blast, intent.aim - at.position, stats, commands);
                break;
            case Shape::shell:
                lob_shell(ability, blast, intent.aim - at.position, commands);
                break;
            case Shape::burst:
                blasts.send(blast);
                break;
            case Shape::self:
                strikes.send({cast.caster, blast.strike, at.position});
                break;
        }
    }
}

inline Result<> check_caster(const Caster& caster, Res<const Table<Ability>> abilities) {
    for (const KnownAbility& known : caster.known) {
        if (Result<> found = abilities->check(known.ability); !found) return found;
    }
    return {};
}

inline void add_abilities(Scene& scene, Schema& schema) {
    schema.component<Caster>("caster");
    schema.event<Cast>("cast");
    scene.world.validate<Caster>(check_caster).detach();
    scene.schedule.add<cast_when_ready>(act);
    scene.schedule.add<perform_casts>(resolve).before("detonate");
}

}  // namespace arena
