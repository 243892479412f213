// A handle is an index, and the sparse set checks nothing.
#include "access/scenario.hpp"

namespace bench::access {
namespace {

class World {
public:
    std::uint32_t spawn(std::size_t i) {
        healths_.push_back(health(i));
        place_of_.emplace_back();
        return static_cast<std::uint32_t>(i);
    }
    void add(std::uint32_t handle, Status<true> status) {
        place_of_[handle] = static_cast<std::uint32_t>(owners_.size());
        owners_.push_back(handle);
        statuses_.push_back(status);
    }
    void remove(std::uint32_t handle) {
        const std::uint32_t place = place_of_[handle];
        place_of_[owners_.back()] = place;
        owners_[place] = owners_.back();
        statuses_[place] = statuses_.back();
        owners_.pop_back();
        statuses_.pop_back();
    }
    [[nodiscard]] const Health& health_of(std::uint32_t handle) const { return healths_[handle]; }
    [[nodiscard]] std::uint64_t checksum() const {
        Checksum sum;
        for (std::size_t i = 0; i < owners_.size(); ++i) sum.add(position(owners_[i]), statuses_[i]);
        return sum.value();
    }

private:
    std::vector<Health> healths_;
    std::vector<std::uint32_t> place_of_;
    std::vector<std::uint32_t> owners_;
    std::vector<Status<true>> statuses_;
};

const Enter<AddRemove<World>> sparse{sparse_add_remove, "arrays"};
const Enter<Get<World>> get{random_get, "arrays"};

}  // namespace
}  // namespace bench::access
