// The pages that hold the values of links. A page has a power of two of them, and takes about 16 KiB unless
// one value is larger.

#include <weft/storage/links/detail/link_values.hpp>

#include <bit>

namespace weft::detail {
namespace {

unsigned page_shift_for(std::size_t value_size) {
    constexpr std::size_t page_bytes = 16 * 1024;
    if (value_size == 0 || value_size > page_bytes) return 0;
    return static_cast<unsigned>(std::bit_width(page_bytes / value_size)) - 1;
}

}  // namespace

LinkValues::LinkValues(Memory& memory, const TypeInfo& type)
    : type_(type), pages_(&memory), page_shift_(page_shift_for(type.size)) {}

void LinkValues::make_room(std::uint32_t link) {
    if (type_.size == 0) return;
    const std::size_t page = link >> page_shift_;
    if (page >= pages_.size()) pages_.resize(page + 1);
    if (pages_[page].data() != nullptr) return;
    pages_[page] = Buffer{*pages_.get_allocator().resource(), type_.size << page_shift_, type_.alignment};
}

void LinkValues::reserve(std::size_t count) {
    for (; reserved_ < count; reserved_ += std::size_t{1} << page_shift_) {
        make_room(static_cast<std::uint32_t>(reserved_));
    }
}

void LinkValues::release() noexcept {
    pages_ = Vector<Buffer>{pages_.get_allocator()};
    reserved_ = 0;
}

}  // namespace weft::detail
