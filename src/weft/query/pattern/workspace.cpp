// A workspace borrows buffers that grow fast, since the pool keeps only a few for all threads together.

#include <weft/query/pattern/private/workspace.hpp>

#include <algorithm>
#include <new>

namespace weft::detail::patterns {

Workspace::~Workspace() {
    while (borrowed_.data() != nullptr) {
        // `take` built a `Buffer` at the start of each one that it borrowed.
        Buffer* link = std::launder(borrowed_.as<Buffer>());
        Buffer earlier = std::move(*link);
        std::destroy_at(link);
        pool_.give_back(std::exchange(borrowed_, std::move(earlier)));
    }
}

void* Workspace::take(std::size_t size) {
    const auto aligned = [](std::size_t bytes) { return (bytes + alignment - 1) / alignment * alignment; };
    size = aligned(size);
    if (size > left_) {
        constexpr std::size_t smallest = std::size_t{32} * 1024;
        const std::size_t header = aligned(sizeof(Buffer));
        Buffer fresh = pool_.take(std::max({header + size, smallest, 2 * borrowed_.size()}), alignment);
        ::new (fresh.data()) Buffer{std::move(borrowed_)};
        borrowed_ = std::move(fresh);
        next_ = borrowed_.data() + header;
        left_ = borrowed_.size() - header;
    }
    left_ -= size;
    return std::exchange(next_, next_ + size);
}

}  // namespace weft::detail::patterns
