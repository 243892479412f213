// Waiting commands apply in waves: those that a wave's hooks queue make up the next. The cascade limit ends a
// chain that would never stop. The queue also lends buffers to `World::each`, so that a loop allocates none.

#include <weft/world/commands/private/command_queue.hpp>

#include <string>

namespace weft::detail {

CommandQueue::CommandQueue(CommandContext& context)
    : waiting(&context.mutator.storage.memory),
      context_(context),
      storage_(context.mutator.storage),
      applying_(storage_.memory),
      spares_(&storage_.memory) {
    waiting.deferred_ = storage_.deferred = this;
}

void CommandQueue::apply(FirstError& error) noexcept {
    if (settling_) return;
    const Override settling{settling_, true};
    storage_.unsettled = false;
    // The first commands are as many as the call had values, so only their consequences count.
    std::size_t consequences = 0;
    for (bool first = true; !waiting.empty(); first = false) {
        if (!first) consequences += waiting.size();
        applying_.swap(waiting.list_);
        error.attempt([&] {
            if (consequences > cascade_limit) {
                fail({"Hooks kept queuing commands that ran more hooks, past the cascade limit of ",
                      std::to_string(cascade_limit),
                      ". The rest were dropped. Look for a hook that sets what ",
                      "it watches, or raise the limit with set_cascade_limit()."});
            }
            applying_.apply(context_);
        });
        applying_.clear();
    }
}

Owned<Commands> CommandQueue::borrow() {
    if (spares_.empty()) {
        spares_.reserve(++buffers_);
        return make_owned<Commands>(storage_.memory, &storage_.memory);
    }
    Owned<Commands> buffer = std::move(spares_.back());
    spares_.pop_back();
    return buffer;
}

void CommandQueue::give_back(Owned<Commands> buffer) noexcept {
    buffer->clear();
    spares_.push_back(std::move(buffer));
}

}  // namespace weft::detail
