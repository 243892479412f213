// The calls of a cluster that need no MPI. The others are in mpi.cpp.

#include <weft/shard/ranks/cluster.hpp>

#include <weft/shard/ranks/private/network.hpp>

namespace weft::shard {

using detail::sharding::Network;

Cluster::Cluster() : Cluster(std::make_shared<Network>(nullptr)) {}

Cluster::Cluster(std::shared_ptr<Network> network) : network_(std::move(network)) {}

std::size_t Cluster::rank() const {
    return network_->rank();
}

std::size_t Cluster::size() const {
    return network_->size();
}

Result<> Cluster::together(const std::function<void()>& work) const {
    return network_->agree(detail::sharding::Call::together, [&] { return work(), Result<>{}; });
}

}  // namespace weft::shard
