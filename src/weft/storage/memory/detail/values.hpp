#pragma once

// An array of values of one type that is known only at run time. Events, resources, locals and snapshots are
// all kept in these. Values are built, moved and destroyed through their `TypeInfo`, so the code is compiled
// once.

#include <cstddef>
#include <span>

#include <weft/reflect/type.hpp>
#include <weft/storage/memory/detail/memory.hpp>

namespace weft::detail {

/// A vector whose element type is known at run time. It owns its values, or borrows someone else's.
/// Values of a tag have a count and no bytes.
class Values {
public:
    Values() = default;
    explicit Values(Memory& memory, const TypeInfo* type = nullptr) : type_(type), memory_(&memory) {}
    Values(Values&& other) noexcept { swap(other); }
    Values& operator=(Values other) noexcept {
        swap(other);
        return *this;
    }
    ~Values() { clear(); }

    /// Null until `reset`, `borrow` or `assign`.
    [[nodiscard]] const TypeInfo* type() const { return type_; }
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::size_t capacity() const { return capacity_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }
    [[nodiscard]] void* data() const { return data_; }
    [[nodiscard]] void* at(std::size_t index) const { return data_ + index * type_->size; }
    [[nodiscard]] std::size_t bytes_held() const { return buffer_.size(); }

    template <class T>
    [[nodiscard]] std::span<T> as() const {
        return {reinterpret_cast<T*>(data_), size_};
    }

    /// Destroys the values and takes another type, keeping the memory where it suits.
    void reset(const TypeInfo& type);
    /// Becomes a view of values that it will not destroy.
    void borrow(const TypeInfo& type, const void* values, std::size_t count);
    /// Becomes a copy of the values.
    void assign(const TypeInfo& type, const void* values, std::size_t count);

    void reserve(std::size_t capacity);
    void clear() noexcept;
    /// Says that the values will not be read again. It keeps those that `assign` can reuse, and clears the
    /// rest.
    void retire() noexcept {
        if (size_ != 0 && (borrowed_ || type_->assign == nullptr)) clear();
    }

    /// Returns room for `count` more values. Construct them there, then call `commit`.
    [[nodiscard]] void* extend(std::size_t count = 1) {
        if (capacity_ - size_ < count) reserve(grown(capacity_, size_ + count));
        return at(size_);
    }
    void commit(std::size_t count = 1) { size_ += count; }

    /// `value` must not be one of this vector's own.
    template <class Given>
    void push(Given&& value) {
        using T = std::remove_cvref_t<Given>;
        if (size_ == capacity_) [[unlikely]] {
            reserve(grown(capacity_, size_ + 1));
        }
        if constexpr (!is_tag<T>)
            ::new (static_cast<void*>(data_ + size_ * sizeof(T))) T(static_cast<Given&&>(value));
        ++size_;
    }

    /// Appends the default value of a type that has one.
    void push_default();

    /// Moves all of `other`'s values to the end.
    void take_all(Values& other);
    /// Moves all values to uninitialised memory, leaving none.
    void relocate_to(void* destination) noexcept;
    void erase_front(std::size_t count) noexcept;

private:
    void swap(Values& other) noexcept;

    std::byte* data_ = nullptr;
    std::size_t size_ = 0;
    std::size_t capacity_ = 0;
    const TypeInfo* type_ = nullptr;
    Memory* memory_ = std::pmr::new_delete_resource();
    Buffer buffer_;
    bool borrowed_ = false;
};

}  // namespace weft::detail
