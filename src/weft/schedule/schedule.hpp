#pragma once

// A schedule is a list of systems and its settings. Its `Roster` holds what the user said, a `Plan` puts that
// in order, and each world that it runs keeps the plan bound to its own data.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <weft/base/executor.hpp>
#include <weft/schedule/detail/module.hpp>
#include <weft/schedule/profiler.hpp>
#include <weft/schedule/stage.hpp>
#include <weft/schedule/system.hpp>
#include <weft/world/world.hpp>

namespace weft {

class App;

namespace detail {

template <auto Function>
std::string_view signature_of() {
    return WEFT_SIGNATURE;
}

/// For a lambda or unnamed class under clang, a signature that shows the scope around it, which clang leaves
/// out of the type's own spelling. The system is named after that scope.
template <class F>
std::string_view scope_signature() {
    if constexpr (std::is_class_v<F> && HasSignature<F>) {
        if constexpr (name_of<F>().ends_with(')')) return signature_of<&F::operator()>();
    }
    return {};
}

}  // namespace detail

/// Whether a step simulates again what presentation has already shown.
enum class Replay : std::uint8_t {
    /// The step is new, and presentation gets its events.
    no,
    /// It was shown before, so presentation gets none of its events.
    yes
};

/// A system, as `Schedule::systems` reports it.
struct SystemInfo {
    /// For switching it on and off.
    System handle;
    /// Its name, which no other system of the schedule has.
    std::string name;
    /// Its stage.
    Stage stage;
    /// Whether it is enabled.
    bool enabled = true;
    /// How long its last run took, summed over threads and with its commands. Zero until `measure` is on.
    double seconds = 0;
    /// The sum of `seconds` over all measured runs.
    double total_seconds = 0;
    /// How many runs were measured.
    std::uint64_t runs = 0;
};

/// Systems, and the order in which they run. Whatever the executor, the result is that of running them one
/// by one in that order. A schedule keeps no state of a world, and may run several, one call at a time.
///
/// @code
/// weft::Schedule schedule;
/// schedule.add<steer>(weft::stage::fixed_update);
/// schedule.add<move>(weft::stage::fixed_update).after("steer").parallel();
/// schedule.run(world, 1.0 / 60);
/// @endcode
class Schedule {
public:
    /// No systems, a fixed step of 1/60 s, and no threads but the caller's.
    Schedule();
    /// Handles follow the systems. The other schedule can then only be assigned to.
    Schedule(Schedule&& other) noexcept;
    /// Destroys this schedule's systems, and takes over the other's.
    Schedule& operator=(Schedule&& other) noexcept;
    /// Destroys the systems, with what they captured. What they keep in worlds stays there.
    ~Schedule();

    /// Adds a function, lambda or object as a system. Its parameters say what it touches.
    template <class F>
    System add(const Stage& stage, F system) {
        return add_system(stage, detail::make_callback<detail::Use::system>(std::move(system)), {}, {});
    }

    /// Adds a free function so that the compiler can inline it, and names the system after it. A constant
    /// object is named after its class, and a lambda after the scope around it.
    template <auto Function>
    System add(const Stage& stage) {
        return add_system(stage, detail::make_callback<detail::Use::system>(detail::Direct<Function>{}),
                          WEFT_SIGNATURE, detail::scope_signature<decltype(Function)>());
    }

    /// Adds an untyped system, whose access list says what it touches. With `terms` it is called as
    /// `system(const UntypedChunk&)` for each chunk, and otherwise once. It may take a `const
    /// UntypedContext&` last. It may run on any thread whatever it captures, unless it is marked
    /// `System::main_thread`.
    template <class F>
    System add(const Stage& stage, const AccessList& access, F system) {
        if constexpr (detail::takes_untyped<F, const UntypedChunk&>) {
            return add_untyped(
                stage, access,
                detail::erase_function<detail::Use::system, const UntypedChunk&>(std::move(system)));
        } else {
            return add_untyped(stage, access, detail::erase_function<detail::Use::system>(std::move(system)));
        }
    }

    /// Enables the systems that have this name or group, of which there must be one.
    void enable(std::string_view name);
    /// Disables the systems that have this name or group, of which there must be one.
    void disable(std::string_view name);

    /// Runs a whole frame that covers this much time: `startup` if it is due, `input`, the fixed steps that
    /// are owed, `update` and presentation.
    void run(World& world, double seconds);
    /// Runs `startup` if it is due, and exactly one fixed step. Presentation does not get the events of a
    /// replayed step.
    void step(World& world, Replay replay = Replay::no);
    /// Runs the presentation stages. `Time::fraction` is what `run` last left over, or 1 after `step`.
    void present(World& world, double seconds);
    /// Runs the presentation stages with this `Time::fraction`, from 0 to 1.
    void present(World& world, double seconds, float fraction);
    /// Runs one stage, and advances no clock. The startup stages run together, and once per world.
    void run_stage(World& world, const Stage& stage);

    /// Sets the length of a fixed step, from 1e-9 to 1e12 seconds.
    void set_fixed_step(double seconds);
    /// The length of a fixed step, in seconds.
    [[nodiscard]] double fixed_step() const;
    /// Sets the most fixed steps that one frame runs; time owed beyond them is dropped. The default is 8.
    void set_max_steps(std::size_t steps);

    /// Runs systems on the executor, which must outlive its use here.
    void run_on(Executor& executor);
    /// The executor in use.
    [[nodiscard]] Executor& executor() const;

    /// Turns the timing of each system on or off.
    void measure(bool on = true);
    /// Tells a profiler, which must outlive its use here, of each system and its commands. Null stops that.
    /// Returns the previous one.
    Profiler* set_profiler(Profiler* profiler);
    /// The systems, in the order in which they run.
    [[nodiscard]] std::vector<SystemInfo> systems() const;
    /// The schedule as a Graphviz graph. An arrow says why one system must wait for another.
    [[nodiscard]] std::string to_graphviz() const;

private:
    friend App;
    friend void detail::install(const detail::Module& description, World& world, Schedule& schedule);

    /// `signature` is that of `add<Function>`, or empty, and `scope` is from `scope_signature`.
    System add_system(const Stage& stage, detail::Callback callback, std::string_view signature,
                      std::string_view scope);
    System add_untyped(const Stage& stage, const AccessList& access, detail::UntypedFunction system);
    /// Runs `startup` if it is due, and then a stock stage with those placed around it.
    void run_family(World& world, detail::Family family);
    [[nodiscard]] detail::Roster& roster() const;

    std::shared_ptr<detail::Roster> roster_;
};

}  // namespace weft
