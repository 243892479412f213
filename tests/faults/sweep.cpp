#include "sweep.hpp"

#include <array>
#include <cstdlib>
#include <iostream>
#include <new>
#include <numeric>
#include <stdexcept>
#include <string>
#include <string_view>

#include <support/validator.hpp>

namespace faults {
namespace {

struct Nest {};

/// One fresh rig, ready for the operation.
class Attempt {
public:
    Attempt(const Scenario& scenario, Setup setup) : rig(setup), scenario_(scenario), setup_(setup) {
        if (setup == Setup::nested)
            rig.world.connect<Nest>([this](const Nest&) { scenario_.operate(rig); }).detach();
        if (scenario.prepare) scenario.prepare(rig);
    }

    Outcome operate(std::optional<Fault> fault = {}) {
        Outcome outcome =
            inject(fault, [&] { setup_ == Setup::nested ? rig.world.emit(Nest{}) : scenario_.operate(rig); });
        // Without a fault, `go_on` follows and checks it.
        if (fault) support::require_intact(rig.world);
        return outcome;
    }

    struct View {
        std::uint64_t state;
        std::size_t transient_values;
        std::uint64_t outside;

        friend bool operator==(const View&, const View&) = default;
    };
    [[nodiscard]] View view() {
        return {weft::hash(rig.world, schema()), rig.world.query<weft::With<Glow>>().count(),
                scenario_.observe ? scenario_.observe(rig) : 0};
    }

    /// Uses the world some more, which brings out what a fault left in its buffers, and returns its state.
    [[nodiscard]] std::uint64_t go_on() {
        World& world = rig.world;
        const Entity fresh = world.spawn(Cargo<InTable>{}, Cargo<InSparseSet>{});
        world.link<ChildOf>(world.clone(fresh), fresh);
        world.despawn(fresh);
        world.send(Note{});
        world.each([](Entity, Commands&) {});
        support::require_intact(world);
        return weft::hash(world, schema());
    }

    Rig rig;

private:
    const Scenario& scenario_;
    Setup setup_;
};

/// What happens without a fault, to which each faulty run is compared.
class Reference {
public:
    Reference(const Scenario& scenario, Setup setup) : scenario_(scenario), setup_(setup) {
        Attempt idle{scenario, setup};
        before_ = idle.view();
        idle.rig.world.snapshot(start_);
        Attempt clean{scenario, setup};
        reached_ = clean.operate().reached;
        after_ = clean.view();
        later_ = clean.go_on();
    }

    [[nodiscard]] const Counts& reached() const { return reached_; }

    /// Throws if the operation breaks its promise.
    [[nodiscard]] Outcome judge(Fault fault) const {
        Attempt attempt{scenario_, setup_};
        Outcome outcome = attempt.operate(fault);
        const Promise promise = scenario_.promise;
        const bool reaction = fault.site >= Site::hook && fault.site <= Site::command;
        require_injected(outcome, fault);
        if (!outcome.thrown && outcome.struck) {
            // Only a cache may do without its memory.
            demand(allocates(fault.site) || promise == Promise::tears_down, "the exception was lost");
        }

        if (!outcome.thrown || (reaction && promise <= Promise::carries_on)) {
            demand(attempt.view() == after_, "the operation did not finish");
            for (const Site site : {Site::hook, Site::handler, Site::command})
                demand(outcome.reached.of(site) == reached_.of(site),
                       "a hook, handler or command was skipped");
        } else if (promise <= Promise::tears_down) {
            demand(attempt.view() == before_, "the failed operation changed something");
            demand(outcome.reached.of(Site::hook) + outcome.reached.of(Site::handler) == 0,
                   "hooks ran for an operation that did not happen");
            attempt.operate();
            demand(!scenario_.observe || attempt.view() == after_, "trying again gave another result");
        } else {
            if (promise == Promise::drops_commands && fault.site == Site::system)
                demand(outcome.reached.of(Site::command) == 0, "commands were applied");
            attempt.rig.world.restore(start_);
            attempt.operate();
        }
        demand(attempt.go_on() == later_, "the world went on differently");
        return outcome;
    }

private:
    const Scenario& scenario_;
    Setup setup_;
    weft::Snapshot start_;
    Attempt::View before_{};
    Attempt::View after_{};
    Counts reached_{};
    std::uint64_t later_ = 0;
};

Outcome strike(const Trial& trial, Fault fault) {
    const Holdings held = holdings();
    const std::ptrdiff_t tokens = Token::living;
    Outcome outcome = trial(fault);
    // An exception may own memory.
    outcome.thrown = nullptr;
    demand(Token::living == tokens, "values were not destroyed exactly once");
    demand(holdings().resource_bytes == held.resource_bytes, "the resource's memory leaked");
    demand(holdings().heap_blocks == held.heap_blocks, "the heap's memory leaked");
    return outcome;
}

/// What the walks of one sweep have found.
class Findings {
public:
    void walk_each_site(const Trial& trial, const Counts& reached, std::string_view where,
                        std::size_t stride) {
        for (std::size_t site = 0; site < site_names.size(); ++site) {
            if (reached[site] != 0) walk(trial, where, {static_cast<Site>(site)}, stride);
        }
    }

    [[nodiscard]] testing::AssertionResult verdict() const {
        if (!report_.empty()) return testing::AssertionFailure() << report_;
        return has_struck_ ? testing::AssertionSuccess()
                           : testing::AssertionFailure() << "nothing in the operation can fail";
    }

private:
    // Moves the fault on until the operation no longer reaches it, or a promise is broken.
    void walk(const Trial& trial, std::string_view where, Fault fault, std::size_t stride) {
        try {
            for (Outcome outcome; (outcome = strike(trial, fault)).struck; fault.after += stride) {
                has_struck_ = true;
                if (!allocates(fault.site) || !outcome.allocated_later) continue;
                fault.lasting = true;
                strike(trial, fault);
                fault.lasting = false;
            }
        } catch (const std::exception& broken) {
            report_ +=
                weft::detail::join({"\n  ", where, "when ", site_names[static_cast<std::size_t>(fault.site)],
                                    " #", std::to_string(fault.after),
                                    fault.lasting ? " fails for good: " : " fails: ", broken.what()});
        }
    }

    std::string report_;
    bool has_struck_ = false;
};

class Tally final : public testing::Environment {
    void TearDown() override {
        const Counts counts = faults_injected();
        std::cout << "Injected " << std::accumulate(counts.begin(), counts.end(), std::size_t{0})
                  << " faults:\n";
        for (std::size_t site = 0; site < counts.size(); ++site)
            std::cout << "  " << site_names[site] << ": " << counts[site] << '\n';
    }
};

[[maybe_unused]] const testing::Environment* const tally = testing::AddGlobalTestEnvironment(new Tally);

}  // namespace

void demand(bool kept, const char* otherwise) {
    if (!kept) throw std::logic_error{otherwise};
}

void require_injected(const Outcome& outcome, std::optional<Fault> fault) {
    if (!outcome.thrown) return;
    try {
        std::rethrow_exception(outcome.thrown);
    } catch (const std::bad_alloc&) {
        demand(fault && allocates(fault->site), "the exception became std::bad_alloc");
    } catch (const Injected&) {
        demand(fault && !allocates(fault->site), "the exception was not std::bad_alloc");
    }
}

testing::AssertionResult sweep(const Scenario& scenario) {
    constexpr std::array worlds{"in a bare world, ", "in a stocked world, ", "in a hooked world, ",
                                "in a nested world, "};
    Findings findings;
    for (const Setup setup : scenario.setups) {
        const Reference reference{scenario, setup};
        const Trial trial = [&](std::optional<Fault> fault) { return reference.judge(fault.value()); };
        findings.walk_each_site(trial, reference.reached(), worlds[static_cast<std::size_t>(setup)], 1);
    }
    return findings.verdict();
}

testing::AssertionResult sweep_long(const Trial& trial) {
    const char* every_site = std::getenv("WEFT_SWEEP_ALL");  // NOLINT(concurrency-mt-unsafe)
    const std::size_t stride = every_site != nullptr ? 1 : WEFT_SWEEP_STRIDE;
    // This run also makes what the process keeps for good.
    const Counts reached = trial({}).reached;
    Findings findings;
    findings.walk_each_site(trial, reached, "", stride);
    return findings.verdict();
}

}  // namespace faults
