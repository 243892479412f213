#pragma once

// While a loop or a hook runs, rows must stay where they are. Each holds a `Lock`, which is a counter that
// every structural change checks. Releasing the last lock applies the commands that waited for it.

#include <cstddef>
#include <string_view>
#include <utility>

#include <weft/base/error.hpp>

namespace weft::detail {

/// Commands that wait for the last lock to go. Storage knows nothing more of them than this.
class DeferredCommands {
public:
    /// Call after something may have been queued, so that the last lock applies it.
    virtual void announce() noexcept = 0;
    /// Applies the commands, and those that they give rise to, first in first out.
    virtual void apply(FirstError& error) noexcept = 0;

    /// The name of the transient type whose hook is running, if any. Such a hook may not queue changes of
    /// state.
    std::string_view transient_hook;

protected:
    ~DeferredCommands() = default;
};

/// Knows when the structure of a world must stay as it is, and why.
class Guard {
public:
    /// Reports that a structural change was made while it is locked. `remedy` names a call of `Commands`.
    [[noreturn]] WEFT_COLD void refuse(std::string_view call, std::string_view remedy) const;

    void require_unlocked(std::string_view call, std::string_view remedy = "call") const {
        if (locks != 0) refuse(call, remedy);
    }

    /// Applies the commands that waited for the last lock to go. Throws the first error among them.
    void settle_if_free() {
        if (unsettled && locks == 0) [[unlikely]] {
            settle();
            late_error_.rethrow();
        }
    }

    /// Keeps the error, if there is one, for the next call that settles.
    void postpone(FirstError& error) noexcept {
        late_error_.take(error);
        unsettled = unsettled || static_cast<bool>(late_error_);
    }

    /// How many loops, systems and hooks are running. While `threaded`, it is above zero and no thread
    /// changes it.
    std::size_t locks = 0;
    /// Whether tasks are running on several threads.
    bool threaded = false;
    /// Whether commands or an error are waiting.
    bool unsettled = false;
    // The names of the running system and of the type whose hook is running, for messages.
    std::string_view system;
    std::string_view hooked_type;
    DeferredCommands* deferred = nullptr;

private:
    friend class Lock;

    /// Applies the waiting commands, and leaves their first error in `late_error_`.
    void settle() noexcept;

    FirstError late_error_;
};

/// Forbids structural changes for as long as it lasts.
class Lock {
public:
    Lock() = default;
    explicit Lock(Guard& guard) : guard_(guard.threaded ? nullptr : &guard) {
        if (guard_ != nullptr) ++guard_->locks;
    }
    Lock(const Lock& other) : guard_(other.guard_) {
        if (guard_ != nullptr) ++guard_->locks;
    }
    Lock& operator=(Lock other) noexcept {
        std::swap(guard_, other.guard_);
        return *this;
    }

    /// Keeps an error of the waiting commands for the next call that can throw it.
    WEFT_INLINE ~Lock() {
        if (guard_ != nullptr && --guard_->locks == 0 && guard_->unsettled) guard_->settle();
    }

    /// Ends the lock, and throws if a command that waited for it does.
    void release() {
        if (Guard* guard = std::exchange(guard_, nullptr)) {
            --guard->locks;
            guard->settle_if_free();
        }
    }

private:
    Guard* guard_ = nullptr;
};

}  // namespace weft::detail
