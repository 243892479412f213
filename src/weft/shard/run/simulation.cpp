// Hands each call to the runner, and throws the failures of those that return no `Result`.

#include <weft/shard/run/simulation.hpp>

#include <weft/save/compare/compare.hpp>
#include <weft/shard/run/private/balancing.hpp>
#include <weft/shard/run/private/digest.hpp>
#include <weft/shard/run/private/stepping.hpp>
#include <weft/shard/run/private/storing.hpp>

namespace weft::shard {

namespace sharding = detail::sharding;
using sharding::Call;
using sharding::Runner;

Simulation::Simulation(std::unique_ptr<Runner> its_runner) : runner_(std::move(its_runner)) {}

Simulation::Simulation(Model model, SimulationOptions options)
    : Simulation(Runner::make(std::move(model), std::move(options)).value()) {
    sharding::start(*runner_).value();
}

Result<Simulation> Simulation::resume(Model model, const std::filesystem::path& folder,
                                      SimulationOptions options) {
    Result<std::unique_ptr<Runner>> made = Runner::make(std::move(model), std::move(options));
    if (!made) return made.error();
    if (const Result<> loaded = sharding::load_checkpoint(**made, folder); !loaded) return loaded.error();
    return Simulation{std::move(*made)};
}

Simulation::Simulation(Simulation&& other) noexcept = default;
Simulation& Simulation::operator=(Simulation&& other) noexcept = default;
Simulation::~Simulation() = default;

Runner& Simulation::runner() const {
    if (runner_ == nullptr)
        detail::fail(
            "A Simulation was used after it was moved to another. Use that one, or assign a new one.");
    return *runner_;
}

const LoadOptions& Simulation::own_bytes() {
    static const LoadOptions options{.limits = sharding::no_limits};
    return options;
}

void Simulation::step() {
    const auto step_and_balance = [this] {
        const Result<> stepped = sharding::step(runner());
        return stepped ? sharding::balance_if_due(runner()) : stepped;
    };
    runner().finish_or_halt(step_and_balance).value();
}

std::uint64_t Simulation::steps() const {
    return runner().steps;
}

std::uint64_t Simulation::hash() {
    std::vector<std::byte> hashes;
    const auto of = [&](sharding::Host& host) { return encode(weft::hash(host.tile->site.world, schema())); };
    const auto take = [&](Bytes bytes) { hashes.insert(hashes.end(), bytes.begin(), bytes.end()); };
    const auto fold = [&] { return encode(sharding::digest_of(hashes)); };
    return decode<std::uint64_t>(runner().reduce(Call::hash, of, take, fold).value()).value();
}

std::vector<std::byte> Simulation::reduce(const std::function<std::vector<std::byte>(const World&)>& of,
                                          const std::function<void(Bytes)>& take, const Encoder& total) {
    const auto of_host = [&](sharding::Host& host) { return of(host.tile->site.world); };
    const Encoder nothing = [] { return std::vector<std::byte>{}; };
    return runner().reduce(Call::gather, of_host, take, total ? total : nothing).value();
}

void Simulation::spread(const Encoder& value, const std::function<void(World&, Bytes)>& give) {
    const std::vector<std::byte> bytes = runner().share(Call::broadcast, value).value();
    World sample;
    give(sample, bytes);
    sharding::require_listed(sample, schema());
    const auto give_to = [&](sharding::Host& host) { return give(host.tile->site.world, bytes), Result<>{}; };
    runner().finish_or_halt([&] { return runner().on_tiles(Call::broadcast, give_to); }).value();
}

void Simulation::each_tile(const std::function<void(World&)>& visit) {
    for (const sharding::Host& host : runner().hosts) {
        // A failure while tiles were changing ranks may have left some unmade.
        if (host.tile != nullptr) visit(host.tile->site.world);
    }
}

Result<> Simulation::checkpoint(const std::filesystem::path& folder, std::span<const std::byte> attachment) {
    return sharding::save_checkpoint(runner(), folder, attachment);
}

const Schema& Simulation::schema() const {
    return runner().rules.model.schema;
}

Stats Simulation::stats() const {
    return runner().stats();
}

}  // namespace weft::shard
