// Numbers and words that float up from where something happened. They are particles too.
#pragma once

#include "features/pickups.hpp"
#include "particles.hpp"
#include "pen.hpp"

namespace arena {

struct Label {
    std::string text{};
    media::Color color{};
    Font font = Font::small;
};

inline void emit_labels(EventReader<Damaged> damage, EventReader<Healed> heals, EventReader<PickedUp> pickups,
                        EventReader<LevelledUp> levels, Query<With<Hero>> heroes,
                        Res<const Table<Item>> items, Res<Particles> particles) {
    const auto label = [&](Vec2 position, Label text, float seconds) {
        const Vec2 velocity{particles->random.between(-25.0F, 25.0F), -50};
        particles->world.spawn(Transform{position - Vec2{0, 48}}, Drift{velocity}, std::move(text),
                               Lifetime{seconds});
    };
    const auto shown = particles->world.query<With<Label>>();
    for (const Damaged& hit : damage) {
        if (heroes.contains(hit.entity)) {
            label(hit.position, {whole(hit.amount), ink::red, Font::medium}, 0.6F);
        } else if (shown.count() < 40) {  // More could not be read.
            label(hit.position, {whole(hit.amount), ink::white}, 0.5F);
        }
    }
    for (const Healed& heal : heals) label(heal.position, {whole(heal.amount), ink::green, Font::medium}, 1);
    for (const PickedUp& got : pickups) label(got.position, {(*items)[got.item].title, ink::gold}, 1.2F);
    for (const LevelledUp& level : levels) label(level.position, {"Level up", ink::gold, Font::medium}, 1);
}

inline void draw_labels(Res<Particles> particles, Res<const media::Camera> camera) {
    particles->world.each([&](const Label& label, const Transform& at) {
        write_centred(camera->to_screen(at.position), label.text, label.color, label.font);
    });
}

inline void add_damage_numbers(Scene& scene) {
    scene.schedule.add<emit_labels>(stage::render);
    scene.schedule.add<draw_labels>(stage::render_ui);
}

}  // namespace arena
