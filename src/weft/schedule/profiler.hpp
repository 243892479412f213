#pragma once

// The hook through which a host's profiler sees each system and its commands, and one profiler that is ready
// to use. Profiling only watches, and never changes a result.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace weft {

/// A piece of a frame. The names last until the schedule is next changed.
struct Work {
    /// What is being done for the system.
    enum Kind : std::uint8_t {
        /// It runs, or one share of its entities does.
        system,
        /// The commands that it queued apply.
        commands
    };

    /// The system's name.
    std::string_view name;
    /// The name of its stage.
    std::string_view stage;
    /// Which part of its work this is.
    Kind kind = system;
};

/// Is told when each piece of a frame begins and ends, on the thread that does it. With an executor that
/// has several threads, calls overlap. On one thread they nest, as the zones of a profiler such as Tracy do.
class Profiler {
public:
    /// For a derived class.
    Profiler() = default;
    /// It cannot be copied or moved.
    Profiler(const Profiler&) = delete;
    /// It cannot be assigned to.
    Profiler& operator=(const Profiler&) = delete;
    /// No schedule may run with it afterwards.
    virtual ~Profiler() = default;

    /// The work is about to start.
    virtual void begin(const Work& work) = 0;
    /// It has ended, even if by an exception.
    virtual void end(const Work& work) = 0;
};

/// A profiler that records a trace for Perfetto or `chrome://tracing`.
class ChromeTrace final : public Profiler {
public:
    /// Records at most this many pieces of work, and then only counts them.
    explicit ChromeTrace(std::size_t capacity = 1'000'000);
    /// Drops the trace.
    ~ChromeTrace() override;

    void begin(const Work& work) override;
    void end(const Work& work) override;

    /// What has been recorded, in the Trace Event Format.
    [[nodiscard]] std::string to_json() const;
    /// How many pieces of work did not fit.
    [[nodiscard]] std::size_t dropped() const;
    /// Starts afresh.
    void clear();

private:
    struct Log;
    std::unique_ptr<Log> log_;
};

}  // namespace weft
