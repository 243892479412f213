#pragma once

// What a world should hold and which hooks it should run, in plain containers.

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <weft/base/entity.hpp>

namespace model {

using weft::Entity;

/// The component types. `number` is plain, `text` owns memory, `gauge` is tracked, and the rest are tags.
enum Type : std::uint8_t { number, text, gauge, flag, disabled, type_count };
/// The kinds of link. The sources of `child_of` die with their target and form no cycle.
enum Kind : std::uint8_t { child_of, follows, kind_count };

/// The calls of hooks. An operation's order among them is left open.
using Log = std::multiset<std::string>;

inline std::string entry(const char* moment, int subject, Entity entity, const std::string& detail) {
    return moment + (' ' + std::to_string(subject)) + " of " + to_string(entity) + ": " + detail;
}

class World {
public:
    struct Record {
        /// A tag's value is zero.
        std::map<Type, int> values;
        std::array<Entity, kind_count> target;
        std::array<std::vector<Entity>, kind_count> sources;
    };

    [[nodiscard]] bool alive(Entity entity) const { return entities.contains(entity); }

    [[nodiscard]] std::optional<int> value(Entity entity, Type type) const {
        if (!alive(entity) || !entities.at(entity).values.contains(type)) return std::nullopt;
        return entities.at(entity).values.at(type);
    }

    void set(Entity entity, Type type, int now) {
        if (const std::optional<int> old = value(entity, type)) {
            log.insert(entry("set", type, entity, std::to_string(*old) + '>' + std::to_string(now)));
        } else {
            log.insert(entry("add", type, entity, std::to_string(now)));
            if (type == gauge) added.insert(entity);
        }
        write(entity, type, now);
    }

    /// A write through a reference, which runs no hook.
    void write(Entity entity, Type type, int now) {
        entities.at(entity).values[type] = now;
        if (type == gauge) changed.insert(entity);
    }

    bool remove(Entity entity, Type type) {
        const std::optional<int> old = value(entity, type);
        if (!old) return false;
        log.insert(entry("remove", type, entity, std::to_string(*old)));
        entities.at(entity).values.erase(type);
        if (type == gauge) {
            added.erase(entity);
            changed.erase(entity);
            removed.insert(entity);
        }
        return true;
    }

    [[nodiscard]] bool may_link(Kind kind, Entity source, Entity target) const {
        if (!alive(source) || !alive(target)) return false;
        while (kind == child_of && target && target != source) target = entities.at(target).target[kind];
        return kind != child_of || !target;
    }

    void link(Kind kind, Entity source, Entity target) {
        if (entities.at(source).target[kind] == target) return;
        unlink(kind, source);
        entities.at(source).target[kind] = target;
        entities.at(target).sources[kind].push_back(source);
        log.insert(entry("link", kind, source, to_string(target)));
    }

    bool unlink(Kind kind, Entity source) {
        if (!alive(source) || !entities.at(source).target[kind]) return false;
        const Entity target = std::exchange(entities.at(source).target[kind], {});
        std::erase(entities.at(target).sources[kind], source);
        log.insert(entry("unlink", kind, source, to_string(target)));
        return true;
    }

    bool despawn(Entity entity) {
        if (!alive(entity)) return false;
        const Record record = entities.at(entity);
        for (const Entity child : record.sources[child_of]) despawn(child);
        for (const Entity follower : record.sources[follows]) unlink(follows, follower);
        for (const Kind kind : {child_of, follows}) unlink(kind, entity);
        for (const auto& [type, ignored] : record.values) remove(entity, type);
        entities.erase(entity);
        return true;
    }

    std::map<Entity, Record> entities;
    Log log;
    /// What has happened to gauges since the last look.
    std::set<Entity> added;
    std::set<Entity> changed;
    std::multiset<Entity> removed;
};

}  // namespace model
