// The serial executor, and the one way in which Weft hands tasks to any executor. Each task runs in the
// floating-point mode of the thread that started it, so it rounds alike on every thread.

#include <weft/base/executor.hpp>

#include <cfenv>
#include <new>

#include <weft/base/detail/compiler.hpp>

namespace weft {
namespace {

class SerialExecutor final : public Executor {
public:
    void run(Tasks& tasks) override {
        for (std::size_t index = 0; index < tasks.size(); ++index) tasks.run(index);
    }
    [[nodiscard]] std::size_t thread_count() const override { return 1; }
};

/// Records how the thread that constructs it rounds, and whether that thread flushes denormal numbers to
/// zero.
class FloatMode {
public:
    FloatMode() { std::fegetenv(&standard_); }

    void adopt() const {
        std::fesetenv(&standard_);
        detail::set_extra_float_mode(extra_);
    }

private:
    std::fenv_t standard_{};
    unsigned extra_ = detail::extra_float_mode();
};

class TasksInCallersMode final : public Tasks {
public:
    TasksInCallersMode(std::size_t count, void* context, void (*work)(void*, std::size_t))
        : Tasks(count), context_(context), work_(work) {}

    void run(std::size_t index) noexcept override {
        const FloatMode own;
        mode_.adopt();
        work_(context_, index);
        own.adopt();
    }

private:
    void* context_;
    void (*work_)(void*, std::size_t);
    FloatMode mode_;
};

}  // namespace

Executor& serial_executor() {
    // Never destroyed: a static object's destructor may run systems.
    alignas(SerialExecutor) static std::byte place[sizeof(SerialExecutor)];
    static Executor& executor = *::new (place) SerialExecutor;
    return executor;
}

void detail::run_tasks(Executor& executor, std::size_t count, void* context,
                       void (*work)(void*, std::size_t)) {
    if (count <= 1 || executor.thread_count() <= 1) {
        for (std::size_t index = 0; index < count; ++index) work(context, index);
        return;
    }
    TasksInCallersMode tasks{count, context, work};
    executor.run(tasks);
}

}  // namespace weft
