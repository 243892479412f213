#pragma once

#include <cstddef>

#include <weft/world/commands.hpp>

namespace weft::detail {

/// The commands of hooks and inner loops, which wait until no loop is running.
class CommandQueue {
public:
    static constexpr std::size_t default_cascade_limit = 1'000'000;

    explicit CommandQueue(Storage& storage)
        : waiting(&storage.memory), applying_(storage.memory), spares_(&storage.memory), storage_(storage) {}

    /// Applies the waiting commands, and those that they give rise to, first in first out.
    void settle(FirstError& error) noexcept;
    /// Call after something may have been queued.
    void note() noexcept { storage_.unsettled = storage_.unsettled || (!waiting.empty() && !settling_); }

    /// Keeps the waiting buffer to transient changes while the result lasts. Null lifts the limit.
    [[nodiscard]] Override<const TypeInfo*> restrict_to_transient(const TypeInfo* hooked) {
        return {waiting.transient_hook_, hooked};
    }

    /// An empty buffer, to be given back.
    [[nodiscard]] Owned<Commands> borrow();
    void give_back(Owned<Commands> buffer) noexcept;

    Commands waiting;
    std::size_t cascade_limit = default_cascade_limit;

private:
    CommandList applying_;
    Vector<Owned<Commands>> spares_;
    std::size_t buffers_ = 0;
    Storage& storage_;
    bool settling_ = false;
};

}  // namespace weft::detail
