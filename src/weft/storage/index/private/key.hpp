#pragma once

// The bytes by which an index tells values apart. Two values have the same key exactly when a save would
// encode them alike: padding and the places of their parts play no part, and floats compare by their bits.

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <string>
#include <string_view>

#include <weft/reflect/detail/value_view.hpp>
#include <weft/storage/memory/detail/memory.hpp>

namespace weft::detail {

/// Whether a value's own bytes can serve as its key.
[[nodiscard]] bool is_own_key(const Description& type);

/// The key of any described value. A short one allocates nothing.
class IndexKey {
public:
    IndexKey(Memory& memory, ConstValueView value) : IndexKey(memory) { add(value); }
    /// That of a value that holds only this string.
    IndexKey(Memory& memory, std::string_view text) : IndexKey(memory) { add_text(text); }

    [[nodiscard]] std::string_view bytes() const { return bytes_; }

private:
    explicit IndexKey(Memory& memory) : pool_(room_, sizeof room_, &memory), bytes_(&pool_) {}

    void add(ConstValueView value);
    void add_text(std::string_view text);
    void add_number(std::uint64_t number);

    std::byte room_[512];
    std::pmr::monotonic_buffer_resource pool_;
    std::pmr::string bytes_;
};

}  // namespace weft::detail
