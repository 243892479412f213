// The replay check runs each step twice from one snapshot, and keeps a binary save after every system. The
// first pair of saves that differ names the system that is not repeatable, and their diff says how.

#include <algorithm>
#include <limits>

#include <weft/save/binary/private/binary.hpp>
#include <weft/save/compare/private/documents.hpp>
#include <weft/weft.hpp>

namespace weft {
namespace detail::saving {
namespace {

/// A binary save, shared among the checkpoints that have it.
using State = std::shared_ptr<const std::vector<std::byte>>;

struct Checkpoint {
    std::string system;
    Work::Kind kind = Work::system;
    State state;

    [[nodiscard]] bool follows_same_work(const Checkpoint& other) const {
        return system == other.system && kind == other.kind;
    }
};

using Run = std::vector<Checkpoint>;

/// Keeps the state after each piece of a step. A faulty step cannot be made to happen again, so hashes
/// would not do: they could not say what differed.
class Recorder final : public Profiler {
public:
    Recorder(World& world, const Schema& schema) : world_(world), schema_(schema) {}

    /// Runs one step. `twin` is a run that this one should equal, and equal states share their bytes with it.
    Run step(Schedule& schedule, Replay replay, const Run& twin) {
        twin_ = &twin;
        record({});
        schedule.step(world_, replay);
        error_.rethrow();
        record({});
        return std::exchange(run_, {});
    }

    void begin(const Work& /*work*/) override {}
    void end(const Work& work) override {
        error_.attempt([&] { record(work); });
    }

private:
    void record(const Work& work) {
        std::vector<std::byte> bytes = write_binary(document_of(world_, schema_, "check_replay()"));
        State state = run_.size() < twin_->size() ? (*twin_)[run_.size()].state : nullptr;
        if (!state && !run_.empty()) state = run_.back().state;
        if (!state || !same_bytes(*state, bytes))
            state = std::make_shared<std::vector<std::byte>>(std::move(bytes));
        run_.push_back({std::string(work.name), work.kind, std::move(state)});
    }

    World& world_;
    const Schema& schema_;
    const Run* twin_ = nullptr;
    Run run_;
    FirstError error_;
};

std::optional<Divergence> compare_at(const Checkpoint& first, const Checkpoint& second, std::string system) {
    if (first.state == second.state || same_bytes(*first.state, *second.state)) return std::nullopt;
    constexpr std::size_t any = std::numeric_limits<std::size_t>::max();
    const LoadLimits limits{any, any, any, any, any};
    Budget budget{any};
    const Document left = read_binary(*first.state, limits, budget).value();
    const Document right = read_binary(*second.state, limits, budget).value();
    return Divergence{0, std::move(system), compare(left, right, 100)};
}

/// Each run starts and ends with a checkpoint of no system. Between them one may have work that the other
/// lacks, since a condition can be at fault too.
std::optional<Divergence> compare_runs(const Run& first, const Run& second) {
    auto a = first.begin();
    auto b = second.begin();
    std::optional<Divergence> found = compare_at(*a, *b, "");
    while (!found && a + 1 != first.end()) {
        const auto is_next = [&](const Checkpoint& other) { return other.follows_same_work(a[1]); };
        const bool in_both = is_next(b[1]);
        const bool first_only = std::none_of(b + 1, second.end(), is_next);
        if (in_both || first_only) ++a;
        if (!first_only) ++b;
        found = compare_at(*a, *b, first_only ? a->system : b->system);
    }
    return found;
}

}  // namespace
}  // namespace detail::saving

std::string to_string(const Divergence& divergence) {
    const auto& [tick, system, differences] = divergence;
    return detail::join({"step ", std::to_string(tick), ": ",
                         system.empty() ? "something outside the systems" : "system '" + system + "'",
                         " is not repeatable",
                         differences.empty() ? "" : ": " + to_string(differences.front())});
}

std::optional<Divergence> check_replay(World& world, Schedule& schedule, const Schema& schema,
                                       std::size_t steps) {
    using namespace detail::saving;
    if (steps == 0) return std::nullopt;
    const SavedTime time = document_of(world, schema, "check_replay()").time;
    // Startup may connect hooks or load assets, and is promised to run once.
    if (!time.started) schedule.run_stage(world, stage::startup);

    Recorder recorder{world, schema};
    Executor& executor = schedule.executor();
    schedule.run_on(serial_executor());
    Profiler* profiler = schedule.set_profiler(&recorder);
    const detail::Finally put_back{[&] {
        schedule.set_profiler(profiler);
        schedule.run_on(executor);
    }};

    Snapshot before;
    for (std::size_t step = 1; step <= steps; ++step) {
        world.snapshot(before);
        // Presentation gets the events of the run that stays.
        const Run first = recorder.step(schedule, Replay::yes, {});
        world.restore(before);
        std::optional<Divergence> divergence =
            compare_runs(first, recorder.step(schedule, Replay::no, first));
        if (!divergence) continue;
        divergence->tick = time.fixed.tick + step;
        return divergence;
    }
    return std::nullopt;
}

}  // namespace weft
