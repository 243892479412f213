#include <weft/base/executor.hpp>

#include <cfenv>

namespace weft {
namespace {

class SerialExecutor final : public Executor {
public:
    void run(Tasks& tasks) override {
        for (std::size_t index = 0; index < tasks.size(); ++index) tasks.run(index);
    }
    [[nodiscard]] std::size_t thread_count() const override { return 1; }
};

class TasksInCallersMode final : public Tasks {
public:
    TasksInCallersMode(std::size_t count, void* context, void (*work)(void*, std::size_t))
        : Tasks(count), context_(context), work_(work) {
        std::fegetenv(&mode_);
    }

    void run(std::size_t index) noexcept override {
        std::fenv_t own;
        std::fegetenv(&own);
        std::fesetenv(&mode_);
        work_(context_, index);
        std::fesetenv(&own);
    }

private:
    void* context_;
    void (*work_)(void*, std::size_t);
    std::fenv_t mode_{};
};

}  // namespace

Executor& serial_executor() {
    static SerialExecutor executor;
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
