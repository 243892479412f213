#pragma once

// `weft.ThreadPool`, which adds to Weft's own pool what a Python process needs of one.

#include <cstdint>
#include <memory>

#include "base/interpreter.hpp"

namespace weft::python {

class Pool final : public Executor {
public:
    Pool(std::int64_t threads, double grain_seconds);
    ~Pool() override;

    void run(Tasks& tasks) override;
    [[nodiscard]] std::size_t thread_count() const override;
    [[nodiscard]] double grain_seconds() const override { return threads_->grain_seconds(); }

private:
    /// Whether this is a child of the process that made the pool, and so lacks its threads.
    [[nodiscard]] bool is_inherited() const;

    std::unique_ptr<ThreadPool> threads_;
    std::uint64_t forks_;
};

void bind_pool(nb::module_& module);

}  // namespace weft::python
