#pragma once

// Hooks and inner loops cannot change the world while it is locked, so their commands wait here. They apply
// when the last lock goes, and may run hooks that queue more.

#include <cstddef>

#include <weft/world/commands/commands.hpp>

namespace weft::detail {

class CommandQueue final : public DeferredCommands {
public:
    static constexpr std::size_t default_cascade_limit = 1'000'000;

    explicit CommandQueue(CommandContext& context);

    void announce() noexcept override {
        storage_.unsettled = storage_.unsettled || (!waiting.empty() && !settling_);
    }
    void apply(FirstError& error) noexcept override;
    /// Applies another buffer to this queue's world, and returns how many commands were skipped.
    std::size_t apply(Commands& buffer) { return buffer.list_.apply(context_); }

    /// An empty buffer, to be given back.
    [[nodiscard]] Owned<Commands> borrow();
    void give_back(Owned<Commands> buffer) noexcept;

    Commands waiting;
    std::size_t cascade_limit = default_cascade_limit;

private:
    CommandContext& context_;
    Storage& storage_;
    CommandList applying_;
    Vector<Owned<Commands>> spares_;
    std::size_t buffers_ = 0;
    bool settling_ = false;
};

}  // namespace weft::detail
