#pragma once

// Weft never holds a Python object itself, but a cell of a keeper. So the collector can be shown every object
// that a world holds, wherever it lies, and dropping one runs no Python code until the world is at rest.

#include <atomic>
#include <deque>
#include <memory>

#include "base/interpreter.hpp"

namespace weft::python {

class Keeper;

/// One reference to an object. The value of an object component is a pointer to one of these.
struct Cell {
    /// Null while the cell is free, and once the keeper has been emptied.
    PyObject* object = nullptr;
    Keeper* keeper = nullptr;
    Cell* next = nullptr;
};

/// The objects of one world, schedule or snapshot. Only `release` may be called without the global lock.
class Keeper {
public:
    [[nodiscard]] Cell* hold(nb::handle object);
    /// Marks the cell, if there is one, for the next `drain`.
    static void release(Cell* cell) noexcept;
    /// Keeps an object until the next `drain`.
    void drop(nb::handle object) { release(hold(object)); }
    /// Lets go of the objects of released cells, which runs their finalisers.
    void drain() noexcept;
    /// Lets go of every object. The cells stay valid.
    void empty() noexcept;
    void show(Visit& visit) const;

private:
    std::deque<Cell> cells_;
    Cell* free_ = nullptr;
    std::atomic<Cell*> released_ = nullptr;
};

/// A Python function that Weft holds. It may outlast the owner of its keeper, and is then empty.
class HeldFunction {
public:
    HeldFunction(const std::shared_ptr<Keeper>& keeper, nb::handle function);

    [[nodiscard]] nb::handle get() const { return cell_->object; }
    explicit operator bool() const { return cell_->object != nullptr; }

private:
    std::shared_ptr<Cell> cell_;
};

/// Says, for as long as it lasts, who gets the objects that Weft copies on this thread. Objects that were
/// shared stay shared among those copies. Otherwise each copy is apart, and goes to the original's keeper.
class Copying {
public:
    /// Suspends the one that is in force.
    Copying();
    explicit Copying(Keeper& destination);
    Copying(const Copying&) = delete;
    Copying& operator=(const Copying&) = delete;
    ~Copying();

    /// A deep copy of the cell's object.
    [[nodiscard]] static Cell* copy(const Cell& original);

private:
    Copying* previous_;
    Keeper* destination_ = nullptr;
    nb::object memo_;
};

/// A type whose values start with a `Cell*`, which they own.
[[nodiscard]] TypeDefinition object_type(std::string name);
/// The object of such a value.
[[nodiscard]] inline nb::handle object_at(const void* value) {
    return (*static_cast<const Cell* const*>(value))->object;
}

}  // namespace weft::python
