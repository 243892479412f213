#pragma once

// The primitives of the binary format: little-endian numbers, LEB128 counts and counted strings. Each has
// exactly one spelling, so that equal values are equal bytes on every platform.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <vector>

#include <weft/base/detail/compiler.hpp>
#include <weft/base/entity.hpp>

namespace weft::detail::saving {

using Bytes = std::span<const std::byte>;

/// Whether a number lies in memory as it does in a file.
inline constexpr bool little_endian = std::endian::native == std::endian::little;

inline constexpr std::size_t handle_size = 8;

inline Bytes bytes_of(std::string_view text) {
    return std::as_bytes(std::span{text});
}

inline std::string_view text_of(Bytes bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

inline bool same_bytes(Bytes a, Bytes b) {
    return text_of(a) == text_of(b);
}

inline std::uint64_t number_in(Bytes bytes) {
    std::uint64_t number = 0;
    if (little_endian && bytes.size() == sizeof number) {
        std::memcpy(&number, bytes.data(), sizeof number);
        return number;
    }
    if (std::uint32_t half = 0; little_endian && bytes.size() == sizeof half) {
        std::memcpy(&half, bytes.data(), sizeof half);
        return half;
    }
    for (std::size_t i = 0; i < bytes.size(); ++i)
        number |= std::to_integer<std::uint64_t>(bytes[i]) << (8 * i);
    return number;
}

class ByteWriter {
public:
    explicit ByteWriter(std::vector<std::byte>& out) : out_(out) {}

    void raw(Bytes bytes) { out_.insert(out_.end(), bytes.begin(), bytes.end()); }
    void raw(const void* data, std::size_t size) { raw({static_cast<const std::byte*>(data), size}); }

    [[nodiscard]] std::size_t size() const { return out_.size(); }

    /// Appends `size` bytes for the caller to fill.
    std::byte* room(std::size_t size) {
        out_.resize(out_.size() + size);
        return out_.data() + out_.size() - size;
    }

    void number(std::uint64_t value, std::size_t size) {
        if (little_endian && size >= 4) return raw(&value, size);
        for (std::size_t i = 0; i < size; ++i) out_.push_back(static_cast<std::byte>(value >> (8 * i)));
    }

    void count(std::uint64_t value) {
        for (; value >= 0x80; value >>= 7U) out_.push_back(static_cast<std::byte>(value | 0x80U));
        out_.push_back(static_cast<std::byte>(value));
    }

    void block(Bytes bytes) {
        count(bytes.size());
        raw(bytes);
    }
    void text(std::string_view value) { block(bytes_of(value)); }

private:
    std::vector<std::byte>& out_;
};

/// Never reads past its end. After a failure it gives zeros and empty spans, so callers may check late.
class ByteReader {
public:
    explicit ByteReader(Bytes bytes) : rest_(bytes) {}

    [[nodiscard]] bool ok() const { return ok_; }
    /// Whether it failed for lack of bytes.
    [[nodiscard]] bool ran_out() const { return ran_out_; }
    [[nodiscard]] Bytes rest() const { return rest_; }
    /// Whether everything was read, and nothing more.
    [[nodiscard]] bool finished() const { return ok_ && rest_.empty(); }

    /// Fails unless the condition holds. Returns `ok()`.
    bool require(bool condition) {
        if (!condition) {
            ok_ = false;
            rest_ = {};
        }
        return ok_;
    }

    /// As `require`, for a condition that says that enough bytes are left.
    bool require_enough(bool condition) {
        if (!condition && ok_) ran_out_ = true;
        return require(condition);
    }

    Bytes raw(std::uint64_t size) {
        if (!require_enough(size <= rest_.size())) return {};
        const Bytes taken = rest_.first(static_cast<std::size_t>(size));
        rest_ = rest_.subspan(taken.size());
        return taken;
    }

    std::uint64_t number(std::size_t size) { return number_in(raw(size)); }

    std::uint64_t count() {
        // Most counts take one byte.
        if (!rest_.empty() && rest_.front() < std::byte{0x80})
            return std::to_integer<std::uint64_t>(raw(1)[0]);
        return long_count();
    }

    std::uint64_t count_up_to(std::uint64_t most) {
        const std::uint64_t value = count();
        return require(value <= most) ? value : 0;
    }

    /// Reads which of `options` things follows. If it is none of them, `bad_choice` gives `subject`.
    std::size_t choice(std::size_t options, const void* subject) {
        const std::uint64_t value = count();
        if (value >= options) bad_choice_ = subject;
        return require(value < options) ? static_cast<std::size_t>(value) : 0;
    }
    /// Null unless it failed in `choice`.
    [[nodiscard]] const void* bad_choice() const { return bad_choice_; }

    /// A count of things that follow, each of at least `least` bytes. It is safe to loop that often.
    std::size_t length(std::size_t least = 1) {
        const std::uint64_t value = count();
        return require_enough(value <= rest_.size() / least) ? static_cast<std::size_t>(value) : 0;
    }

    Bytes block() { return raw(length()); }
    std::string_view text() { return text_of(block()); }

private:
    WEFT_ONE_COPY std::uint64_t long_count() {
        std::uint64_t value = 0;
        for (unsigned shift = 0; shift < 64; shift += 7) {
            const std::uint64_t byte = number(1);
            value |= (byte & 0x7FU) << shift;
            // Only the shortest spelling is allowed, so that equal values are equal bytes.
            if (byte < 0x80)
                return require((byte != 0 || shift == 0) && (shift < 63 || byte == 1)) ? value : 0;
        }
        require(false);
        return 0;
    }

    Bytes rest_;
    const void* bad_choice_ = nullptr;
    bool ok_ = true;
    bool ran_out_ = false;
};

/// Encoded bytes, which stay a view of someone else's memory for as long as they can.
class Blob {
public:
    [[nodiscard]] Bytes bytes() const { return owned_.empty() ? view_ : Bytes{owned_}; }

    /// Appends bytes that outlive the blob.
    void borrow(Bytes more) {
        if (bytes().empty()) {
            view_ = more;
        } else if (!more.empty()) {
            append().raw(more);
        }
    }

    /// Keeps the memory.
    void clear() {
        view_ = {};
        owned_.clear();
    }

    ByteWriter append() {
        ByteWriter writer{owned_};
        writer.raw(view_);
        view_ = {};
        return writer;
    }

private:
    Bytes view_;
    std::vector<std::byte> owned_;
};

/// Encoded entity handles.
struct Handles : Blob {
    [[nodiscard]] std::size_t size() const { return bytes().size() / handle_size; }
    Entity operator[](std::size_t index) const {
        return Entity::from_bits(number_in({bytes().data() + index * handle_size, handle_size}));
    }

    void add(Entity entity) { append().number(entity.bits(), handle_size); }

    /// Appends handles that outlive the blob.
    void borrow_handles(const void* handles, std::size_t count) {
        const std::span entities{static_cast<const Entity*>(handles), count};
        if (little_endian) return borrow(std::as_bytes(entities));
        for (const Entity entity : entities) add(entity);
    }
};

}  // namespace weft::detail::saving
