#pragma once

// What the extension keeps about one world: the loops that Python has open on it, and the arrays that it has
// lent. Before anything can change the world's structure, lent arrays are left their memory and the world
// moves to a copy. That is never needed while a loop is open, since the world then refuses such changes.

#include <cstdint>
#include <memory>
#include <unordered_map>
#include <vector>

#include "gate.hpp"
#include "types/kinds.hpp"

namespace weft::python {

/// A loop that a Python iterator drives.
struct Loop {
    /// Null once it has ended.
    std::unique_ptr<UntypedLoop> native;
    /// The gate's depth for the Python code that opened it.
    int depth = 0;
    /// Whether Python may go on with it.
    bool open = false;
    /// Whether it was closed because the function that opened it had returned.
    bool cut_short = false;
    /// Whether its iterator went at a moment when the loop could not be closed.
    bool abandoned = false;
};

/// The memory behind NumPy's views of a chunk. It lasts as long as they do.
struct Loan {
    ~Loan();

    /// Null once the world has moved to a copy.
    Site* site;
    const Kind* kind;
    Entity first;
    void* data;
    std::size_t bytes;
    bool writable;
    /// What owns the memory from then on.
    std::shared_ptr<void> owner{};
};

class Site {
public:
    /// A site for a world behind the gate, or the one that the world has.
    static std::shared_ptr<Site> attach(Gate& gate, World& world);
    [[nodiscard]] static Site& of(const World& world);

    Site(Gate& its_gate, World& world) : gate(its_gate), world_(&world) {}

    /// The world, if this code may use it now.
    [[nodiscard]] World& world() const {
        gate.require_access();
        return entered();
    }
    /// The world, within an `Entry`. It raises if that was a scene's, and has gone.
    [[nodiscard]] World& entered() const;
    [[nodiscard]] bool gone() const { return world_ == nullptr; }
    [[nodiscard]] Owner<Site> owner();
    /// Gives `timeline` a value that it never had.
    void begin_timeline() { timeline = ++timelines_; }
    /// Marks a tracked component as changed.
    void mark(Entity entity, const Kind& kind);

    /// @name Loops
    /// @{
    [[nodiscard]] std::shared_ptr<Loop> open_loop(const UntypedQuery& query);
    /// The loop's next chunk, or null at its end.
    [[nodiscard]] const UntypedChunk* advance(Loop& loop);
    /// Ends the loop of an iterator that has gone: at once if possible, and otherwise at the next `Entry`.
    void abandon(Loop& loop) noexcept;
    void close_abandoned_loops() noexcept;
    void close_loops_from(int depth) noexcept;
    [[nodiscard]] bool has_loops() const { return open_loops_ != 0; }
    /// Notes that a hook has queued a command, which applies when the last loop ends.
    void note_hook_command() { commands_wait_for_loops_ = commands_wait_for_loops_ || has_loops(); }
    /// @}

    /// @name Arrays
    /// @{
    [[nodiscard]] nb::object lend(const Loan& loan);
    /// Call it within an `Entry`, before a structural change.
    void prepare_change() {
        take_back_arrays();
        report_kept_array(true);
    }
    void take_back_arrays();
    /// Warns of an array that was taken back since the last call, or only forgets it.
    void report_kept_array(bool warn);
    /// @}

    /// Ends all loops and loans, before the world is destroyed.
    void wind_up() noexcept;

    Gate& gate;
    /// The Python `World`, which owns a share of this site, or null once that has gone.
    nb::handle wrapper;
    /// Changes with each restore or load, after which a handle may name another entity.
    std::uint64_t timeline = 0;
    /// Counts the moments at which the structure may have changed.
    std::uint64_t structure = 0;
    /// How many of its hooks and rules are running.
    int running_hooks = 0;
    /// Whether a hook was ever connected, so that any `set` may lead to a structural change.
    bool has_hooks = false;

private:
    friend Loan;
    friend struct Tether;

    void suspend(Loop& loop);
    template <class Test>
    void close_loops(Test test) noexcept;

    World* world_;
    std::uint64_t timelines_ = 0;
    std::vector<std::shared_ptr<Loop>> loops_;
    int open_loops_ = 0;
    bool has_abandoned_loops_ = false;
    bool commands_wait_for_loops_ = false;
    std::vector<Loan*> loans_;
    const Kind* kept_ = nullptr;
    std::unordered_map<const Kind*, UntypedQuery> writers_;
};

/// An `Entry` for a call that may change the structure of a world.
class Change {
public:
    explicit Change(Site& site) : entry_(site.gate), world_(site.entered()) { site.prepare_change(); }

    World& operator*() const { return world_; }
    World* operator->() const { return &world_; }

private:
    Entry entry_;
    World& world_;
};

void bind_loan(nb::module_& module);

}  // namespace weft::python
