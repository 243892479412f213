#pragma once

// Counts the memory that a load asks for, so that it is refused before it passes its limit. The messages for
// the other limits are here too, so that all readers word them alike.

#include <cstddef>
#include <string>

#include <weft/save/io/options.hpp>
#include <weft/save/io/private/text.hpp>

namespace weft::detail::saving {

/// What is left of `LoadLimits::max_memory`. A byte of a file can stand for a value of any size, so the
/// length of the file does not bound what it asks for.
class Budget {
public:
    explicit Budget(std::size_t bytes) : limit_(bytes), left_(bytes) {}

    /// Whether there is room for `count` things of `size` bytes. If so, they use it up.
    [[nodiscard]] bool spend(std::size_t count, std::size_t size) {
        if (size != 0 && (count == 1 ? size > left_ : count > left_ / size)) {
            overdrawn_ = true;
            return false;
        }
        left_ -= count * size;
        return true;
    }

    [[nodiscard]] std::size_t left() const { return left_; }
    /// Whether `spend` has ever refused.
    [[nodiscard]] bool overdrawn() const { return overdrawn_; }

    void refund(std::size_t bytes) { left_ += bytes; }

    [[nodiscard]] std::string complaint() const {
        return over_limit("it needs more memory", "max_memory", limit_);
    }

private:
    std::size_t limit_;
    std::size_t left_;
    bool overdrawn_ = false;
};

/// What a map takes for an entry, beyond the key and the value.
inline constexpr std::size_t map_node_size = 32;

inline std::string too_large(const LoadLimits& limits) {
    return over_limit("it is larger", "max_bytes", limits.max_bytes);
}
inline std::string too_deep(const LoadLimits& limits) {
    return over_limit("it nests more deeply", "max_depth", limits.max_depth);
}
inline std::string too_many_entities(const LoadLimits& limits) {
    return over_limit("it has more entities", "max_entities", limits.max_entities);
}

}  // namespace weft::detail::saving
