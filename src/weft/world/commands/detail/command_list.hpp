#pragma once

// A queued command is a closure. A list keeps closures of any types side by side, in blocks that it reuses,
// so a steady frame allocates nothing for its commands.

#include <cstddef>
#include <cstdint>
#include <new>
#include <string_view>
#include <utility>

#include <weft/world/changes/detail/mutator.hpp>

namespace weft {
class World;
}

namespace weft::detail {

/// What commands can ask of the app that owns their world.
class AppRequests {
public:
    virtual void switch_to(std::string_view scene) = 0;
    virtual void quit() = 0;

protected:
    ~AppRequests() = default;
};

/// The parts of a world that commands use.
struct CommandContext {
    Mutator& mutator;
    /// It changes when the world is moved.
    World* world;
    /// Null unless the world is a scene.
    AppRequests* app = nullptr;
    /// How many commands have found their entity dead.
    std::uint64_t skipped = 0;
};

/// What a command has at hand as it applies.
struct Applying {
    /// Returns whether the entity that a command is aimed at is alive, and counts the command as skipped if
    /// not. A handle of generation zero stands for the result of an earlier spawn, counted from 1, and is
    /// replaced by the real handle.
    [[nodiscard]] bool resolve(Entity& aim) {
        if (generation_of(aim) == 0 && aim) {
            aim = slot_of(aim) <= spawned.size() ? spawned[slot_of(aim) - 1] : Entity{};
        }
        if (storage.slots.find(aim) != nullptr) return true;
        ++skipped;
        return false;
    }

    /// Calls `spawn()`, and notes the handle that it makes for later commands.
    template <class Spawn>
    WEFT_INLINE void record_spawn(Spawn spawn) {
        // Noted first, since a spawn whose hook throws has happened all the same.
        spawned.push_back(storage.slots.upcoming());
        // The handle of a spawn that failed must not come to name the next one's entity.
        Finally failed{[&] {
            if (storage.slots.find(spawned.back()) == nullptr) spawned.back() = {};
        }};
        spawn();
        failed.dismiss();
    }

    [[nodiscard]] World& world() const { return *context.world; }

    CommandContext& context;
    Mutator& mutator;
    Storage& storage;
    /// Null where a spawn failed.
    Vector<Entity>& spawned;
    std::size_t skipped = 0;
};

/// Function objects of any types, packed into blocks that are reused. They never move.
class CommandList {
public:
    explicit CommandList(Memory& memory);
    CommandList(const CommandList&) = delete;
    CommandList& operator=(const CommandList&) = delete;
    ~CommandList();

    /// `command(Applying&)` will be called once, or not at all.
    template <class Command>
    void push(Command command) {
        if (static_cast<std::size_t>(limit_ - cursor_) < record_size<Command>) [[unlikely]] {
            next_block(record_size<Command>);
        }
        ::new (payload<Command>(cursor_)) Command(std::move(command));
        ::new (cursor_) Handler(&handle<Command>);
        cursor_ += record_size<Command>;
        ++size_;
    }

    /// Room for the next command to keep values in. It lasts until that command has been destroyed.
    [[nodiscard]] void* push_bytes(std::size_t size);

    /// Applies every command in order, even if some throw, and returns how many were skipped.
    std::size_t apply(CommandContext& context);
    void clear() noexcept;
    /// Exchanges the commands with those of a list that has the same memory.
    void swap(CommandList& other) noexcept;

    [[nodiscard]] std::size_t size() const { return size_; }

    /// How many spawns are queued.
    std::uint32_t spawns = 0;
    /// Counts the times that the list was emptied.
    std::uint32_t epoch = 0;

private:
    /// Moves `record` past itself, and applies its command, or with null only destroys it. It goes on with
    /// the next records before `end` for as long as they are of its own type.
    using Handler = void (*)(std::byte*& record, const std::byte* end, Applying* applying);

    struct Block {
        Buffer buffer;
        std::byte* end = nullptr;
    };

    template <class Command>
    static constexpr std::size_t padding = alignof(Command) > sizeof(Handler) ? alignof(Command) : 0;
    template <class Command>
    static constexpr std::size_t record_size =
        (2 * sizeof(Handler) + padding<Command> + sizeof(Command) - 1) / sizeof(Handler) * sizeof(Handler);

    template <class Command>
    static void* payload(std::byte* record) {
        std::byte* address = record + sizeof(Handler);
        if constexpr (padding<Command> != 0) {
            address += alignof(Command) - reinterpret_cast<std::uintptr_t>(address) % alignof(Command);
        }
        return address;
    }

    template <class Command>
    static void handle(std::byte*& record, const std::byte* end, Applying* applying) {
        do {
            Command& command = *std::launder(static_cast<Command*>(payload<Command>(record)));
            record += record_size<Command>;
            const Finally destroy{[&] { command.~Command(); }};
            if (applying != nullptr) command(*applying);
        } while (record != end && *std::launder(reinterpret_cast<Handler*>(record)) == &handle<Command>);
    }

    void next_block(std::size_t size);
    void drain(Applying* applying, FirstError& error) noexcept;

    std::byte* cursor_ = nullptr;
    std::byte* limit_ = nullptr;
    std::size_t size_ = 0;
    Vector<Block> blocks_;
    std::size_t blocks_used_ = 0;
    Vector<Entity> spawned_;
    bool draining_ = false;
};

}  // namespace weft::detail
