#pragma once

// Python code can run at nearly any moment: in a finaliser, in a deep copy, or on another thread. A gate owns
// one world, app, schedule or snapshot, and lets such code reach it only when C++ code could. That is when it
// is at rest, or on the thread of a system or hook that it is waiting for.

#include <cstdint>
#include <memory>
#include <vector>

#include "keeper.hpp"

namespace weft::python {

class Site;

class Gate {
public:
    /// `what` is the word for its object in messages.
    explicit Gate(const char* what) : what_(what) {}
    Gate(const Gate&) = delete;
    Gate& operator=(const Gate&) = delete;
    ~Gate();

    /// Makes the object behind the gate.
    template <class T, class... Arguments>
    T& emplace(Arguments&&... arguments) {
        const auto made = std::make_shared<T>(std::forward<Arguments>(arguments)...);
        native_ = made;
        return *made;
    }

    /// Raises unless this code may use the object now.
    void require_access() const {
        if (!accessible()) refuse();
    }
    [[nodiscard]] bool accessible() const { return state_ == State::open && on_this_thread(); }
    /// How many calls into the object are under way.
    [[nodiscard]] int depth() const { return depth_; }
    [[nodiscard]] bool has_loops() const;

    /// Ends the use of the object for good, and lets go of the Python objects in it.
    void clear() noexcept;
    void show(Visit& visit) const { keeper->show(visit); }

    const std::shared_ptr<Keeper> keeper = std::make_shared<Keeper>();
    /// A pointer into a world is valid for as long as this stays the same.
    std::uint64_t version = 1;
    /// The worlds behind the gate: one, or those of an app's scenes.
    std::vector<std::shared_ptr<Site>> sites;
    /// The object, if it is an app.
    App* app = nullptr;
    /// Whether Weft may change the structure of a world when the Python code that it called returns.
    bool changes_wait = false;
    /// Whether a schedule behind the gate has a kernel.
    bool has_kernels = false;

private:
    friend class Claim;
    friend class Entry;
    friend class Interlude;

    enum class State : std::uint8_t { open, sealed, cleared };

    [[nodiscard]] bool on_this_thread() const {
        return depth_ == 0 || thread_ == PyThread_get_thread_ident();
    }
    [[noreturn]] void refuse() const;

    const char* what_;
    std::shared_ptr<void> native_;
    unsigned long thread_ = 0;
    int depth_ = 0;
    State state_ = State::open;
};

/// Keeps other threads away from a gate. When the last one ends, dropped objects are finalised.
class Claim {
public:
    explicit Claim(Gate& gate);
    Claim(const Claim&) = delete;
    Claim& operator=(const Claim&) = delete;
    ~Claim();

private:
    Gate& gate_;
};

/// A call into Weft, which keeps all Python code away from the gate, but for that of an `Interlude`.
class Entry {
public:
    explicit Entry(Gate& gate);
    ~Entry() { gate_.state_ = Gate::State::open; }

private:
    Claim claim_;
    Gate& gate_;
};

/// Weft's call of a system, hook or other Python function during an `Entry`. It needs the global lock.
class Interlude {
public:
    explicit Interlude(Gate& gate);
    Interlude(const Interlude&) = delete;
    Interlude& operator=(const Interlude&) = delete;
    ~Interlude();

    /// Call it when the function has returned. It ends the loops that the function left open, and takes back
    /// the arrays that it kept, if changes wait.
    void finish();

private:
    void seal(bool warn);

    Gate& gate_;
    bool finished_ = false;
};

/// Sets a flag for as long as it lasts.
class Flag {
public:
    explicit Flag(bool& flag) : flag_(flag), before_(std::exchange(flag, true)) {}
    Flag(const Flag&) = delete;
    Flag& operator=(const Flag&) = delete;
    ~Flag() { flag_ = before_; }

private:
    bool& flag_;
    bool before_;
};

/// A value of Weft's that Python holds behind a gate of its own.
template <class T>
struct Gated {
    /// Errors call it by the noun.
    template <class... Arguments>
    explicit Gated(const char* noun, Arguments... arguments)
        : gate(make<Gate>(noun)), value(&gate->emplace<T>(arguments...)) {}

    void show(Visit& visit) const { visit(gate); }
    /// The value, if this code may use it now.
    [[nodiscard]] T& get() const {
        gate->require_access();
        return *value;
    }

    Owner<Gate> gate;
    T* value;
};

void bind_gate(nb::module_& module);

}  // namespace weft::python
