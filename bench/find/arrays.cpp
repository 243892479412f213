// The map that a programmer would keep by hand. Its key is the cell's own bits.
#include <bit>
#include <unordered_map>

#include "find/scenario.hpp"

namespace bench::find {
namespace {

class KeptByHand {
public:
    explicit KeptByHand(std::size_t count) {
        for (std::size_t i = 0; i < count; ++i) entities_.emplace(std::bit_cast<std::uint64_t>(cell(i)), i);
    }
    [[nodiscard]] std::uint64_t find(Cell wanted) const {
        return entities_.find(std::bit_cast<std::uint64_t>(wanted))->second;
    }

private:
    std::unordered_map<std::uint64_t, std::uint64_t> entities_;
};

const Enter<FindEach<KeptByHand>> map_entry{by_value, "arrays", "unordered_map"};

}  // namespace
}  // namespace bench::find
