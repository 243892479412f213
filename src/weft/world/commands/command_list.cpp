// A record is a function pointer followed by its closure, and records lie end to end in blocks. Applying and
// clearing are the same walk, which destroys each closure exactly once even if some throw.

#include <weft/world/commands/detail/command_list.hpp>

#include <algorithm>

namespace weft::detail {

CommandList::CommandList(Memory& memory) : blocks_(&memory), spawned_(&memory) {}

CommandList::~CommandList() {
    clear();
}

void CommandList::next_block(std::size_t size) {
    constexpr std::size_t smallest = 512;
    constexpr std::size_t most_doublings = 9;
    if (blocks_used_ == blocks_.size()) blocks_.emplace_back();
    Buffer& buffer = blocks_[blocks_used_].buffer;
    if (buffer.size() < size) {
        buffer = Buffer{*blocks_.get_allocator().resource(),
                        std::max(size, smallest << std::min(blocks_used_, most_doublings))};
    }
    if (blocks_used_ != 0) blocks_[blocks_used_ - 1].end = cursor_;
    ++blocks_used_;
    cursor_ = buffer.data();
    limit_ = cursor_ + buffer.size();
}

// The bytes are a record that does nothing, with its length after its handler.
void* CommandList::push_bytes(std::size_t size) {
    constexpr std::size_t header = sizeof(Handler) + sizeof(std::size_t);
    const std::size_t length = (header + size + sizeof(Handler) - 1) / sizeof(Handler) * sizeof(Handler);
    if (static_cast<std::size_t>(limit_ - cursor_) < length) next_block(length);
    ::new (cursor_) Handler([](std::byte*& record, const std::byte*, Applying*) {
        record += *std::launder(reinterpret_cast<std::size_t*>(record + sizeof(Handler)));
    });
    ::new (cursor_ + sizeof(Handler)) std::size_t(length);
    return std::exchange(cursor_, cursor_ + length) + header;
}

// A command may queue more on this very list, so the ends are read afresh each time.
void CommandList::drain(Applying* applying, FirstError& error) noexcept {
    draining_ = true;
    for (std::size_t block = 0; block < blocks_used_; ++block) {
        std::byte* record = blocks_[block].buffer.data();
        for (const std::byte* end;
             record != (end = block + 1 == blocks_used_ ? cursor_ : blocks_[block].end);) {
            error.attempt(
                [&] { (*std::launder(reinterpret_cast<Handler*>(record)))(record, end, applying); });
        }
    }
    cursor_ = limit_ = nullptr;
    size_ = blocks_used_ = spawns = 0;
    spawned_.clear();
    ++epoch;
    draining_ = false;
}

std::size_t CommandList::apply(CommandContext& context) {
    Storage& storage = context.mutator.storage;
    if (draining_) fail("Commands::apply() was called by one of the commands that it was applying.");
    if (size_ == 0) return 0;
    storage.require_unlocked("Commands::apply()");
    if (spawned_.capacity() < spawns) spawned_.reserve(grown(spawned_.capacity(), spawns));
    ++storage.clock.turn;
    Applying applying{context, context.mutator, storage, spawned_};
    FirstError error;
    drain(&applying, error);
    context.skipped += applying.skipped;
    error.rethrow();
    return applying.skipped;
}

void CommandList::clear() noexcept {
    FirstError unused;
    if (size_ != 0 && !draining_) drain(nullptr, unused);
}

void CommandList::swap(CommandList& other) noexcept {
    std::swap(cursor_, other.cursor_);
    std::swap(limit_, other.limit_);
    std::swap(size_, other.size_);
    std::swap(blocks_used_, other.blocks_used_);
    std::swap(spawns, other.spawns);
    blocks_.swap(other.blocks_);
    ++epoch;
    ++other.epoch;
}

}  // namespace weft::detail
