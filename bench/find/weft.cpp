#include "harness/weft.hpp"
#include "find/scenario.hpp"

namespace bench::find {
WEFT_FIELDS(Cell, x, y);
}  // namespace bench::find

template <>
inline constexpr weft::Traits weft::traits<bench::find::Cell>{.immutable = true, .indexed = true};

namespace bench::find {
namespace {

class Indexed {
public:
    explicit Indexed(std::size_t count) {
        for (std::size_t i = 0; i < count; ++i) world_.spawn(cell(i));
        first_ = world_.find(cell(0)).bits();
    }
    [[nodiscard]] std::uint64_t find(const Cell& wanted) const { return world_.find(wanted).bits() - first_; }

private:
    weft::World world_;
    std::uint64_t first_ = 0;
};

const Enter<FindEach<Indexed>> weft_entry{by_value, "Weft"};

}  // namespace
}  // namespace bench::find
