#pragma once

// The memory of one call of `match`. It comes from the stack while that lasts, and then from the world's pool
// of scratch buffers, so steady use allocates nothing and calls on several threads share nothing.

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>

#include <weft/storage/memory/detail/scratch.hpp>

namespace weft::detail::patterns {

/// Hands out arrays that last as long as it does.
class Workspace {
public:
    explicit Workspace(ScratchPool& pool) : pool_(pool) {}
    Workspace(const Workspace&) = delete;
    Workspace& operator=(const Workspace&) = delete;
    ~Workspace();

    /// An array whose numbers are left uninitialised.
    template <class T>
    [[nodiscard]] std::span<T> array(std::size_t count) {
        static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= alignment);
        T* first = static_cast<T*>(take(count * sizeof(T)));
        std::uninitialized_default_construct_n(first, count);
        return {first, count};
    }
    template <class T>
    [[nodiscard]] std::span<T> array(std::size_t count, const T& value) {
        const std::span<T> made = array<T>(count);
        for (T& element : made) element = value;
        return made;
    }

private:
    static constexpr std::size_t alignment = 16;

    [[nodiscard]] void* take(std::size_t size);

    ScratchPool& pool_;
    /// The buffer in use, or an empty one. Its first bytes hold the `Buffer` that was in use before it.
    Buffer borrowed_;
    alignas(alignment) std::byte own_[4096];
    std::byte* next_ = own_;
    std::size_t left_ = sizeof(own_);
};

}  // namespace weft::detail::patterns
