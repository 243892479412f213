#include "sweep.hpp"

#include <array>
#include <iostream>
#include <new>
#include <numeric>
#include <stdexcept>
#include <string>

#include <support/validator.hpp>

namespace faults {
namespace {

struct Nest {};

void demand(bool kept, const char* otherwise) {
    if (!kept) throw std::logic_error{otherwise};
}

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
        if (outcome.thrown && !outcome.struck) std::rethrow_exception(outcome.thrown);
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

    [[nodiscard]] bool reaches(Site site) const { return reached_.of(site) != 0; }

    /// Throws if the operation breaks its promise.
    Outcome strike(Fault fault) const {
        const Holdings held = holdings();
        const std::ptrdiff_t tokens = Token::living;
        Outcome outcome = judge(fault);
        demand(Token::living == tokens, "values were not destroyed exactly once");
        demand(holdings().resource_bytes == held.resource_bytes, "the resource's memory leaked");
        demand(holdings().heap_blocks == held.heap_blocks, "the heap's memory leaked");
        return outcome;
    }

private:
    static void require_injected(const std::exception_ptr& thrown, Site site) {
        try {
            std::rethrow_exception(thrown);
        } catch (const std::bad_alloc&) {
            demand(allocates(site), "the exception became std::bad_alloc");
        } catch (const Injected&) {
            demand(!allocates(site), "the exception was not std::bad_alloc");
        }
    }

    [[nodiscard]] Outcome judge(Fault fault) const {
        Attempt attempt{scenario_, setup_};
        Outcome outcome = attempt.operate(fault);
        const Promise promise = scenario_.promise;
        const bool reaction = fault.site >= Site::hook && fault.site <= Site::command;
        if (outcome.thrown) {
            require_injected(outcome.thrown, fault.site);
        } else if (outcome.struck) {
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

    const Scenario& scenario_;
    Setup setup_;
    weft::Snapshot start_;
    Attempt::View before_{};
    Attempt::View after_{};
    Counts reached_{};
    std::uint64_t later_ = 0;
};

std::size_t total(const Counts& counts) {
    return std::accumulate(counts.begin(), counts.end(), std::size_t{0});
}

// Moves the fault on until the operation no longer reaches it, or a promise is broken.
std::string walk(const Reference& reference, Setup setup, Fault fault) {
    constexpr std::array setup_names{"bare", "stocked", "hooked", "nested"};
    try {
        for (Outcome outcome; (outcome = reference.strike(fault)).struck; ++fault.after) {
            if (!allocates(fault.site) || !outcome.allocated_later) continue;
            fault.lasting = true;
            reference.strike(fault);
            fault.lasting = false;
        }
    } catch (const std::exception& broken) {
        return weft::detail::join({"\n  in a ", setup_names[static_cast<std::size_t>(setup)], " world, when ",
                                   site_names[static_cast<std::size_t>(fault.site)], " #",
                                   std::to_string(fault.after),
                                   fault.lasting ? " fails for good: " : " fails: ", broken.what()});
    }
    return {};
}

class Tally final : public testing::Environment {
    void TearDown() override {
        const Counts counts = faults_injected();
        std::cout << "Injected " << total(counts) << " faults:\n";
        for (std::size_t site = 0; site < counts.size(); ++site)
            std::cout << "  " << site_names[site] << ": " << counts[site] << '\n';
    }
};

[[maybe_unused]] const testing::Environment* const tally = testing::AddGlobalTestEnvironment(new Tally);

}  // namespace

testing::AssertionResult sweep(const Scenario& scenario) {
    const std::size_t earlier = total(faults_injected());
    std::string report;
    for (const Setup setup : scenario.setups) {
        const Reference reference{scenario, setup};
        for (std::size_t site = 0; site < site_names.size(); ++site) {
            if (reference.reaches(static_cast<Site>(site)))
                report += walk(reference, setup, {static_cast<Site>(site)});
        }
    }
    if (total(faults_injected()) == earlier) report = "nothing in the operation can fail";
    return report.empty() ? testing::AssertionSuccess() : testing::AssertionFailure() << report;
}

}  // namespace faults
