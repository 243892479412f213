#pragma once

// The processes that share a simulation. This header needs no <mpi.h>, and a program that never asks for
// other ranks never calls MPI.

#include <cstddef>
#include <functional>
#include <memory>

#include <weft/base/result.hpp>

namespace weft {
namespace detail::sharding {
class Network;
class Runner;
}  // namespace detail::sharding

namespace shard {

/// A handle to the ranks of an MPI communicator, or to this process alone. Copies share it.
///
/// A collective call must be made by every rank, in the same order, and from the thread that started MPI. If
/// one rank fails in it, all do, with that rank's message. If ranks make different calls, or one leaves
/// early, that is an error on all of them, and so is each later call. Making a cluster is collective, and so
/// is destroying its last copy.
///
/// @code
/// const shard::Cluster cluster = shard::Cluster::launched();
/// const weft::Result<> outcome = cluster.together([&] { simulate(cluster); });
/// if (!outcome && cluster.rank() == 0) std::puts(outcome.error().what());
/// @endcode
class Cluster {
public:
    /// This process alone, without MPI.
    Cluster();

    /// All the processes that `mpirun` or `srun` started with this one, or else this process alone. Unless
    /// the program has started MPI itself, this starts it, and the last copy ends it. Being started as one of
    /// several ranks is an error if Weft was built without MPI, or if MPI does not connect them.
    [[nodiscard]] static Cluster launched();
    /// The ranks of the program's own communicator: `Cluster::over(MPI_Comm_c2f(communicator))`. Weft works
    /// on a duplicate, so no messages mix. Destroy the last copy before `MPI_Finalize`.
    [[nodiscard]] static Cluster over(int communicator);

    /// The number of this process, from 0.
    [[nodiscard]] std::size_t rank() const;
    /// How many there are.
    [[nodiscard]] std::size_t size() const;

    /// Collective. Calls `work`, which may make collective calls itself. If it throws on any rank, it stops
    /// on the others at their next such call, and all get a failure with the message.
    Result<> together(const std::function<void()>& work) const;

private:
    friend detail::sharding::Runner;
    explicit Cluster(std::shared_ptr<detail::sharding::Network> network);

    std::shared_ptr<detail::sharding::Network> network_;
};

}  // namespace shard
}  // namespace weft
