#include "harness/entt.hpp"
#include "access/scenario.hpp"

namespace bench::access {
namespace {

struct ByRegistry {
    Handle spawn(std::size_t i) { return create(registry, position(i), velocity(i), spin(i), health(i)); }
    void add(Handle e, Status<true> status) { registry.emplace<Status<true>>(e, status); }
    void remove(Handle e) { registry.erase<Status<true>>(e); }
    const Health& health_of(Handle e) { return registry.get<Health>(e); }
    std::uint64_t checksum() { return checksum_of<Position, Status<true>>(registry); }

    Registry registry;
};

// Keeping a reference to the storage saves the registry's look-up by type.
struct ByStorage : ByRegistry {
    void add(Handle e, Status<true> status) { statuses.emplace(e, status); }
    void remove(Handle e) { statuses.erase(e); }
    const Health& health_of(Handle e) { return healths.get(e); }

    Storage<Status<true>>& statuses = registry.storage<Status<true>>();
    Storage<Health>& healths = registry.storage<Health>();
};

const Enter<AddRemove<ByRegistry>> sparse_by_registry{sparse_add_remove, "EnTT", "registry"};
const Enter<AddRemove<ByStorage>> sparse_by_storage{sparse_add_remove, "EnTT", "storage"};
const Enter<AddRemove<ByRegistry>> default_by_registry{table_add_remove, "EnTT", "registry"};
const Enter<AddRemove<ByStorage>> default_by_storage{table_add_remove, "EnTT", "storage"};
const Enter<Get<ByRegistry>> get_by_registry{random_get, "EnTT", "registry"};
const Enter<Get<ByStorage>> get_by_storage{random_get, "EnTT", "storage"};

}  // namespace
}  // namespace bench::access
