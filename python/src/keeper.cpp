// Cells are handed out and taken back under the global lock. A schedule with kernels runs without it, so the
// list of released cells is the one part that is atomic.

#include "keeper.hpp"

namespace weft::python {
namespace {

thread_local Copying* copying_in_force = nullptr;

}  // namespace

Cell* Keeper::hold(nb::handle object) {
    Cell* cell = free_ != nullptr ? std::exchange(free_, free_->next) : &cells_.emplace_back();
    *cell = {object.inc_ref().ptr(), this};
    return cell;
}

void Keeper::release(Cell* cell) noexcept {
    if (cell == nullptr) return;
    std::atomic<Cell*>& released = cell->keeper->released_;
    cell->next = released.load();
    while (!released.compare_exchange_weak(cell->next, cell)) {
    }
}

void Keeper::drain() noexcept {
    if (released_.load() == nullptr) return;
    // Finalisers run in the order of releasing. Each may hold, release and drain in turn.
    Cell* oldest = nullptr;
    for (Cell* cell = released_.exchange(nullptr); cell != nullptr;)
        oldest = std::exchange(cell, std::exchange(cell->next, oldest));
    while (oldest != nullptr) {
        Cell* cell = std::exchange(oldest, oldest->next);
        PyObject* object = std::exchange(cell->object, nullptr);
        cell->next = std::exchange(free_, cell);
        let_go(object);
    }
}

void Keeper::empty() noexcept {
    // A finaliser could add cells, which would end the life of an iterator.
    for (std::size_t index = 0; index < cells_.size(); ++index)
        let_go(std::exchange(cells_[index].object, nullptr));
}

void Keeper::show(Visit& visit) const {
    for (const Cell& cell : cells_) visit(cell.object);
}

HeldFunction::HeldFunction(const std::shared_ptr<Keeper>& keeper, nb::handle function)
    : cell_(keeper->hold(function), [keeper](Cell* cell) { Keeper::release(cell); }) {}

Copying::Copying() : previous_(std::exchange(copying_in_force, nullptr)) {}

Copying::Copying(Keeper& destination)
    : previous_(std::exchange(copying_in_force, this)), destination_(&destination) {}

Copying::~Copying() {
    copying_in_force = previous_;
}

Cell* Copying::copy(const Cell& original) {
    const WithGil gil;
    Copying* current = copying_in_force;
    if (current == nullptr)
        return original.keeper->hold(call_python(package.copy_component, {original.object, nb::none()}));
    if (!current->memo_.is_valid()) current->memo_ = nb::dict{};
    return current->destination_->hold(
        call_python(package.copy_component, {original.object, current->memo_}));
}

TypeDefinition object_type(std::string name) {
    return {.name = std::move(name),
            .size = sizeof(Cell*),
            .alignment = alignof(Cell*),
            .copy =
                [](void*, void* place, const void* from) {
                    *static_cast<Cell**>(place) = Copying::copy(**static_cast<Cell* const*>(from));
                },
            .destroy = [](void*, void* value) { Keeper::release(*static_cast<Cell**>(value)); }};
}

}  // namespace weft::python
