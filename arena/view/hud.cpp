#include "hud.hpp"

#include <cmath>
#include <sstream>

#include "allies.hpp"
#include "features/controls.hpp"
#include "features/tally.hpp"
#include "features/waves.hpp"
#include "pen.hpp"
#include "view.hpp"

namespace arena {
namespace {

using Screen = Res<const media::Camera>;

/// As in "+20 power, +10% speed".
std::string summary(const Modifier& modifier) {
    std::ostringstream text;
    const auto list = [&](const Stats& stats, const char* unit) {
        for (const auto& [name, value] : stat_fields) {
            if (stats.*value == 0) continue;
            text << (text.tellp() > 0 ? ", " : "") << std::showpos << stats.*value << unit << name;
        }
    };
    list(modifier.add, " ");
    list(modifier.percent, "% ");
    return text.str();
}

void show_vitals(Entity hero, Without<Ally>, const Health& health, const Stats& stats,
                 const Experience& experience, Query<const Status> statuses, Res<const Table<Effect>> effects,
                 Res<const Overlay> overlay) {
    const float points = std::clamp(std::ceil(health.points), 0.0F, stats.health);
    fill({10, 10}, {280, 96}, ink::panel);
    gauge({18, 18}, {264, 28}, points / stats.health, {208, 58, 74});
    write_centred({150, 19}, whole(points) + " / " + whole(stats.health), ink::white, Font::medium);
    write({18, 52}, "Level " + std::to_string(experience.level), ink::gold);
    gauge({82, 55}, {200, 8}, static_cast<float>(experience.points) / static_cast<float>(experience.needed()),
          ink::gold);
    if (!overlay->coop) {
        write({18, 68}, "Rewind", ink::blue);
        gauge({82, 71}, {200, 8}, overlay->reserve, ink::blue);
    }
    write({18, 86},
          "power " + whole(stats.power) + "  haste " + whole(stats.haste) + "  armor " + whole(stats.armor),
          ink::grey);

    std::map<std::string, int> stacks;
    for (const auto [status] : statuses.linked_to<Affects>(hero)) ++stacks[(*effects)[status.effect].title];
    Vec2 at{10, 106};
    for (const auto& [title, count] : stacks) {
        fill(at, {280, 28}, ink::panel);
        write(at + Vec2{8, 0}, count > 1 ? title + " x" + std::to_string(count) : title, ink::white,
              Font::medium);
        at.y += 28;
    }
}

void show_wave(Res<const Siege> siege, Res<const Waves> waves, Res<const Tally> tally,
               Query<With<Brain>> enemies, Res<const Overlay> overlay, Screen screen) {
    if (overlay->waiting) return;
    const Wave& wave = (*waves)[siege->wave];
    const std::size_t last = waves->all.size();
    const float middle = screen->viewport.x / 2;
    const std::string title = siege->wave < last
                                  ? "Wave " + std::to_string(siege->wave + 1) + " of " + std::to_string(last)
                                  : "Overtime";
    fill({middle - 170, 10}, {340, 64}, ink::panel);
    write_centred({middle, 14}, title, ink::white, Font::medium);
    gauge({middle - 160, 44}, {320, 6}, siege->seconds / wave.seconds, ink::white);
    write_centred({middle - 80, 55}, std::to_string(enemies.count()) + " enemies", ink::red);
    write_centred({middle + 80, 55}, "score " + std::to_string(tally->score), ink::gold);

    if (siege->wave < last && siege->seconds < 2.5F) {
        banner({middle, 110}, wave.title, ink::gold, Font::large);
    } else if (siege->wave == last && siege->seconds < 10) {
        banner({middle, 110}, "You outlasted the horde", ink::gold, Font::large);
        if (!overlay->coop)
            banner({middle, 170}, "Fight on, or press Esc and N for a new run", ink::white, Font::medium);
    }
}

void show_bar(Without<Ally>, Res<const Overlay> overlay, const Caster& caster, const Quickbar& bar,
              const Inventory& bag, Res<const Table<Ability>> abilities, Res<const Table<Item>> items,
              Screen screen) {
    constexpr float side = 56;
    constexpr float pitch = 64;
    const Vec2 first{screen->viewport.x / 2 - 4 * pitch - 4, screen->viewport.y - 106};
    const auto box = [&](std::size_t place, const std::string& key) {
        const Vec2 corner = first + Vec2{static_cast<float>(place) * pitch + (place < 4 ? 0.0F : 16.0F), 0};
        fill(corner, {side, side}, ink::well);
        write_centred(corner + Vec2{side / 2, side + 3}, key);
        return corner;
    };
    fill(first - Vec2{8, 8}, {8 * pitch + 24, side + 30}, ink::panel);

    constexpr std::array keys{"auto", "Q", "Space", "Shift"};
    for (std::size_t place = 0; place < std::min(keys.size(), caster.known.size()); ++place) {
        const auto& [id, wait] = caster.known[place];
        const Ability& ability = (*abilities)[id];
        const Vec2 corner = box(place, keys[place]);
        icon(corner + Vec2{4, 4}, 48, ability.image);
        if (wait > 0) fill(corner, {side, side * wait / std::max(wait, ability.cooldown)}, {0, 0, 0, 170});
    }
    for (std::size_t place = 0; place < bar.items.size(); ++place) {
        const Vec2 corner = box(4 + place, std::to_string(place + 1));
        if (!is_set(bar.items[place])) continue;
        const int count = bag.count(bar.items[place]);
        icon(corner + Vec2{4, 4}, 48, (*items)[bar.items[place]].image, count > 0 ? 255 : 60);
        write(corner + Vec2{41, 31}, std::to_string(count), ink::white, Font::medium);
    }

    fill({0, screen->viewport.y - 22}, {screen->viewport.x, 22}, ink::panel);
    write_centred(
        {screen->viewport.x / 2, screen->viewport.y - 18},
        overlay->coop
            ? "WASD move | hold mouse to aim | E open | F1 inspector | Esc leave"
            : "WASD move | hold mouse to aim | E open | hold R rewind | F5 save | F9 load | F1 inspector | "
              "Esc pause",
        ink::grey);
}

void show_bag(Entity hero, Without<Ally>, const Inventory& bag, const World& world,
              Res<const Table<Item>> items, Screen screen) {
    constexpr std::size_t columns = 6;
    constexpr float pitch = 44;
    const Vec2 first{screen->viewport.x - 282, 18};
    const auto cell = [&](std::size_t place) {
        const std::size_t row = place / columns;
        return first + Vec2{static_cast<float>(place % columns), static_cast<float>(row)} * pitch +
               Vec2{2, 62};
    };
    const float bottom = cell(std::max<std::size_t>(bag.stacks.size(), 1) - 1).y + pitch;
    fill(first - Vec2{8, 8}, {280, bottom + 24}, ink::panel);

    write(first + Vec2{2, 13}, "Worn", ink::grey);
    Vec2 corner = first + Vec2{2 + 2 * pitch, 0};
    for (const Slot slot : {Slot::weapon, Slot::armor, Slot::ring, Slot::feet}) {
        fill(corner, {40, 40}, ink::well);
        if (const Entity worn = worn_in(world, hero, slot)) {
            icon(corner + Vec2{4, 4}, 32, (*items)[world.get<Worn>(worn).item].image);
        }
        corner.x += pitch;
    }

    write(first + Vec2{2, 45}, "Bag: Tab selects, F uses or wears", ink::grey);
    for (std::size_t place = 0; place < bag.stacks.size(); ++place) {
        const auto& [id, count] = bag.stacks[place];
        const Item& item = (*items)[id];
        if (id == bag.selected) {
            fill(cell(place) - Vec2{2, 2}, {44, 44}, ink::gold);
            write({first.x + 2, bottom}, item.title, ink::gold);
            const bool gear = item.slot != Slot::none;
            write({first.x + 2, bottom + 14},
                  gear ? summary(item.modifier) : world.resource<Table<Ability>>()[item.ability].title);
        }
        fill(cell(place), {40, 40}, ink::well);
        icon(cell(place) + Vec2{4, 4}, 32, item.image);
        if (count > 1) write(cell(place) + Vec2{31, 26}, std::to_string(count));
    }
}

void show_prompts(With<Hero>, Without<Ally>, const Transform& at, const Dead* dead,
                  Res<const Broadphase> broadphase, Query<const Interactable> props,
                  Res<const Overlay> overlay, Screen screen) {
    const Vec2 middle = screen->viewport / 2;
    if (overlay->rewinding) {
        fill({}, screen->viewport, {60, 130, 255, 50});
        banner({middle.x, middle.y - 150}, "<< Rewinding", ink::blue, Font::large);
    } else if (dead != nullptr) {
        fill({}, screen->viewport, {120, 0, 16, 90});
        banner({middle.x, middle.y - 150}, "You died", ink::red, Font::large);
        banner({middle.x, middle.y - 90},
               overlay->coop ? "You will get up, with half the score"
                             : "Hold R to undo it, or get up with half your score",
               ink::white, Font::medium);
    } else if (const auto* prop = props.try_get<Interactable>(within_reach(*broadphase, at.position))) {
        banner({middle.x, middle.y + 40}, "E: " + prop->prompt, ink::gold, Font::medium);
    }
}

void show_notice(Res<Overlay> overlay, Res<const Time> time, Screen screen) {
    if (overlay->notice_seconds <= 0) return;
    overlay->notice_seconds -= time->delta;
    banner({screen->viewport.x / 2, screen->viewport.y - 180}, overlay->notice, ink::blue, Font::medium);
}

}  // namespace

void add_hud(Scene& scene) {
    scene.schedule.add<show_prompts>(stage::render_ui);
    scene.schedule.add<show_vitals>(stage::render_ui);
    scene.schedule.add<show_wave>(stage::render_ui);
    scene.schedule.add<show_bar>(stage::render_ui);
    scene.schedule.add<show_bag>(stage::render_ui);
    add_notice(scene);
}

void add_notice(Scene& scene) {
    scene.schedule.add<show_notice>(stage::render_ui);
}

}  // namespace arena
