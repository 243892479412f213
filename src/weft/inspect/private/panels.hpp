#pragma once

// The contents of the window's tabs. Each panel keeps only what it needs from one frame to the next, such as
// what is open, and reads the rest from the world as it draws.

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include <weft/inspect/private/edit.hpp>
#include <weft/inspect/private/search.hpp>
#include <weft/inspect/private/session.hpp>
#include <weft/net/game/stats.hpp>

namespace weft::inspect {

/// The search box, and under it the hierarchy or the matches.
class EntityList {
public:
    void draw(Session& session);

private:
    struct Row {
        Entity entity;
        std::size_t depth = 0;
        /// If not zero, the row stands for this many further children of `entity`.
        std::size_t hidden = 0;
    };
    /// The rows under one open root.
    struct Branch {
        /// The root's place among the search's results.
        std::size_t root = 0;
        std::vector<Row> rows;
    };

    [[nodiscard]] std::vector<Branch> open_branches(const World& world);
    [[nodiscard]] Row row_at(std::size_t index, const std::vector<Branch>& branches) const;
    void draw_row(Session& session, const Row& row);
    void draw_divider();

    std::string text_;
    /// What `search_` was last asked.
    std::string asked_;
    Search search_;
    std::set<Entity> open_;
    int page_ = 1;
    /// The part of the tab's height that the list takes.
    float share_ = 0.2F;
};

/// The selected entity's links and components.
class EntityDetails {
public:
    void draw(Session& session);

private:
    void draw_add_menu(Session& session);

    std::string filter_;
};

/// Shows a value's fields, or else what is known of it, and returns what the user changed in this frame.
[[nodiscard]] std::vector<Edit> draw_value(Session& session, Entity owner, TypeId type, const void* value,
                                           bool editable);

/// What the entity is linked to, and what is linked to it.
void draw_links(Session& session, Entity entity);
/// A button that opens a box for each kind, which sets its target or adds one.
void draw_link_menu(Session& session, Entity entity);

void draw_resources(Session& session);

/// The figures of a network session.
void draw_network(const net::Stats& stats);

/// The systems in order, with their times and switches.
class SystemTable {
public:
    void draw(Session& session, const Schedule& schedule);

private:
    /// A system's time, averaged over a few frames so that it can be read.
    struct Timing {
        double seconds = 0;
        double total_before = 0;
        std::uint64_t runs_before = 0;
    };

    std::map<std::string, Timing> timings_;
    double next_reading_ = 0;
};

/// The tables and sparse sets, largest first.
class MemoryTable {
public:
    void draw(const World& world);

private:
    struct Row {
        std::string types;
        std::size_t size = 0;
        std::size_t capacity = 0;
        std::size_t bytes = 0;
    };

    void read(const World& world);

    std::vector<Row> rows_;
    std::string summary_;
    double next_reading_ = 0;
};

/// What the tabs remember about one world.
struct Panels {
    EntityList list;
    EntityDetails details;
    SystemTable systems;
    MemoryTable tables;
};

}  // namespace weft::inspect
