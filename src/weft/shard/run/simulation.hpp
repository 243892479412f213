#pragma once

// The front of a tiled simulation. Its templates only encode and decode the program's values, and the
// `Runner` behind it does the rest.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

#include <weft/shard/model/model.hpp>
#include <weft/shard/run/options.hpp>

namespace weft::shard {

/// Runs a `Model` as a grid of worlds. The result is the same on any number of threads and ranks.
///
/// Unless its comment says otherwise, a call is collective: see `Cluster`. An error in it, on any tile, is
/// thrown on every rank as a `weft::Error` with the same message. After one in `step`, or while `broadcast`
/// is setting its value, the tiles are in no defined state, and each later collective call is an error too.
///
/// @code
/// weft::ThreadPool pool;
/// shard::Simulation simulation{model, {.cluster = shard::Cluster::launched(), .executor = &pool}};
/// while (simulation.steps() < 1000) simulation.step();
/// const auto count_sick = [](const weft::World& tile) { return tile.query<const Sick>().count(); };
/// const std::size_t sick = simulation.sum(count_sick);
/// @endcode
class Simulation {
public:
    /// Makes the tiles, runs their `startup` systems, and moves what those spawned to where it belongs.
    explicit Simulation(Model model, SimulationOptions options = {});
    /// Goes on from a checkpoint, which any number of ranks may have written. It fails if a file is missing
    /// or damaged, or if the model has another grid, halo or setting. Types may have changed as for any save.
    [[nodiscard]] static Result<Simulation> resume(Model model, const std::filesystem::path& folder,
                                                   SimulationOptions options = {});
    /// The other simulation can then only be assigned to.
    Simulation(Simulation&& other) noexcept;
    /// Ends this simulation, and takes over the other.
    Simulation& operator=(Simulation&& other) noexcept;
    /// Destroys this rank's tiles, with their hooks.
    ~Simulation();

    /// Runs one fixed step on every tile. Then it moves the entities that have left their tiles, renews the
    /// ghosts, delivers the messages, and balances the ranks if that is due.
    void step();
    /// How many steps have run, with those before a resume. Not collective.
    [[nodiscard]] std::uint64_t steps() const;

    /// A hash of the state of all tiles, the same on every rank.
    [[nodiscard]] std::uint64_t hash();

    /// Calls `of(const World&)` for each tile, on any threads. Rank 0 gets the results, in order of member
    /// and then of index, and the others get none. They may have any type that `encode` takes.
    template <class F>
    [[nodiscard]] auto gather(const F& of) {
        using T = std::remove_cvref_t<std::invoke_result_t<const F&, const World&>>;
        std::vector<T> all;
        static_cast<void>(reduce([&](const World& tile) { return encode(T(of(tile))); },
                                 [&](Bytes bytes) { all.push_back(decode<T>(bytes, own_bytes()).value()); },
                                 nullptr));
        return all;
    }

    /// As `gather`, but adds the results to a `T{}` with `+=`, in that order, and gives every rank the total.
    /// So a sum of floats is the same however the tiles are hosted.
    template <class F>
    [[nodiscard]] auto sum(const F& of) {
        using T = std::remove_cvref_t<std::invoke_result_t<const F&, const World&>>;
        T total{};
        const std::vector<std::byte> shared =
            reduce([&](const World& tile) { return encode(T(of(tile))); },
                   [&](Bytes bytes) { total += decode<T>(bytes, own_bytes()).value(); },
                   [&] { return encode(total); });
        return decode<T>(shared, own_bytes()).value();
    }

    /// Sets a resource on every tile, to the value that rank 0 gives. The schema must list it.
    template <class T>
    void broadcast(const T& resource) {
        spread([&] { return encode(resource); },
               [](World& tile, Bytes bytes) { tile.set_resource(decode<T>(bytes, own_bytes()).value()); });
    }

    /// Calls `visit` for each tile of this rank in turn, on the calling thread. A change counts as made at
    /// the start of the next step, and must not depend on which tiles share a rank. Not collective.
    void each_tile(const std::function<void(World&)>& visit);

    /// Replaces the checkpoint in a folder that all ranks can reach, and makes the folder if need be. After a
    /// failure or a kill, the previous checkpoint is still whole. Rank 0's `attachment` is kept with it, for
    /// what the program itself must remember.
    Result<> checkpoint(const std::filesystem::path& folder, std::span<const std::byte> attachment = {});

    /// The model's schema with this module's types, for saving or comparing a tile. Not collective.
    [[nodiscard]] const Schema& schema() const;
    /// The figures of this rank. Not collective.
    [[nodiscard]] Stats stats() const;

private:
    using Bytes = std::span<const std::byte>;
    using Encoder = std::function<std::vector<std::byte>()>;

    explicit Simulation(std::unique_ptr<detail::sharding::Runner> its_runner);
    [[nodiscard]] detail::sharding::Runner& runner() const;

    /// The options for decoding what another rank of this run has encoded.
    [[nodiscard]] static const LoadOptions& own_bytes();
    [[nodiscard]] std::vector<std::byte> reduce(const std::function<std::vector<std::byte>(const World&)>& of,
                                                const std::function<void(Bytes)>& take, const Encoder& total);
    void spread(const Encoder& value, const std::function<void(World&, Bytes)>& give);

    std::unique_ptr<detail::sharding::Runner> runner_;
};

}  // namespace weft::shard
