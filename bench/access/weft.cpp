#include "harness/weft.hpp"
#include "access/scenario.hpp"

template <>
inline constexpr weft::Traits weft::traits<bench::access::Status<true>>{.sparse = true};

namespace bench::access {
namespace {

template <bool Sparse>
class World {
public:
    weft::Entity spawn(std::size_t i) { return world_.spawn(position(i), velocity(i), spin(i), health(i)); }
    void add(weft::Entity e, Status<Sparse> status) { world_.set(e, status); }
    void remove(weft::Entity e) { world_.remove<Status<Sparse>>(e); }
    const Health& health_of(weft::Entity e) { return world_.get<const Health>(e); }
    std::uint64_t checksum() { return checksum_of<Position, Status<Sparse>>(world_); }

private:
    weft::World world_;
};

const Enter<AddRemove<World<true>>> sparse{sparse_add_remove, "Weft"};
const Enter<AddRemove<World<false>>> table{table_add_remove, "Weft"};
const Enter<Get<World<false>>> get{random_get, "Weft"};

}  // namespace
}  // namespace bench::access
