#include "harness/heat.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <stdexcept>

#include "harness/heap.hpp"

namespace bench {
namespace {

// In a slow row, a contestant that needs more seconds than this for a sample takes no other.
constexpr double patience = 8;

template <class Work>
double seconds_for(Work work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double longest_run(Trial& trial, std::size_t runs) {
    double longest = 0;
    for (; runs != 0; --runs) longest = std::max(longest, seconds_for([&] { trial.run(); }));
    return longest;
}

std::vector<Result> entered_in(const Row& row, std::size_t size) {
    std::vector<Result> results;
    for (const Entry& entry : entries()) {
        if (entry.row == &row && (entry.largest == 0 || size <= entry.largest)) results.push_back({&entry});
    }
    return results;
}

}  // namespace

Heat::Heat(const Row& row, std::size_t size) : Heat(row, size, entered_in(row, size)) {}

Heat::Heat(const Row& row, std::size_t size, std::vector<Result> results)
    : row_(&row), size_(size), results_(std::move(results)) {
    std::ranges::sort(results_, {}, [](const Result& result) { return result.entry->name(); });
}

void Heat::set_up(Result& result) {
    result.trial.reset();
    result.trial = result.entry->make(size_);
    if (row_->checked_runs == 0) return;
    for (int run = 0; run < row_->checked_runs; ++run) {
        if (row_->prepared) result.trial->prepare();
        longest_run(*result.trial, row_->measure == Measure::longest_run ? row_->units(size_) : 1);
    }
    const std::uint64_t checksum = result.trial->checksum();
    result.gave_checksum = true;
    if (!first_checked_) {
        first_checked_ = result.entry;
        checksum_ = checksum;
    }
    if (checksum != checksum_) throw std::runtime_error("checksum differs from " + first_checked_->name());
}

bool Heat::is_compared() const {
    const auto has_checksum = [&](bool of_weft) {
        return std::ranges::any_of(results_, [&](const Result& result) {
            return result.gave_checksum && (result.entry->library == "Weft") == of_weft;
        });
    };
    return has_checksum(true) && has_checksum(false);
}

void Heat::check() {
    for (Result& result : results_) {
        try {
            // g++ lets the linker merge `X<World>` of two files where `World` is a template in an unnamed
            // namespace. One library would then run under both names, and agree with itself.
            // Addresses are compared because, under clang, `==` holds for any two types that are spelled
            // alike.
            const auto shares_code = [entry = result.entry](const Result& other) {
                return other.entry->library != entry->library &&
                       &other.entry->make.target_type() == &entry->make.target_type();
            };
            if (row_->checked_runs != 0 && std::ranges::any_of(results_, shares_code)) {
                throw std::runtime_error("runs the same code as another library");
            }
            set_up(result);
        } catch (const std::exception& error) {
            failure_ = result.entry->name() + ": " + error.what();
        }
        result.trial.reset();
    }
    if (failure_.empty() && !row_->weft_only && !is_compared()) {
        failure_ =
            "needs a checksum from Weft and one from another library. Install the peer that is absent, "
            "or mark the row weft_only";
    }
}

// A new trial evens out luck in the placement of memory. Big ones are too slow to make for every sample.
bool Heat::needs_new_trial(std::size_t repeat) const {
    if (size_ < medium || row_->fixed_runs != nullptr) return true;
    return !row_->prepared && repeat % 3 == 0;
}

void Heat::release() {
    for (Result& result : results_) result.trial.reset();
}

double Heat::measure(Trial& trial, benchmark::State& state) const {
    const auto units = static_cast<double>(row_->units(size_));
    double total = 0;
    if (row_->measure == Measure::heap_growth) {
        for ([[maybe_unused]] auto iteration : state) {
            trial.prepare();
            const double before = heap_in_use();
            trial.run();
            total = heap_in_use() - before;
        }
        return total / units - row_->payload;
    }
    if (row_->measure == Measure::longest_run) {
        for ([[maybe_unused]] auto iteration : state) {
            trial.prepare();
            return_free_pages();
            total = longest_run(trial, row_->units(size_));
        }
        return total * 1e3;
    }
    if (row_->prepared) {
        for ([[maybe_unused]] auto iteration : state) {
            trial.prepare();
            if (size_ >= medium) return_free_pages();
            const double seconds = seconds_for([&] { trial.run(); });
            state.SetIterationTime(seconds);
            total += seconds;
        }
    } else {
        total = seconds_for([&] {
            for ([[maybe_unused]] auto iteration : state) trial.run();
        });
    }
    const double per_run = total / static_cast<double>(state.iterations());
    return row_->measure == Measure::compile_time ? per_run : per_run * 1e9 / units;
}

void Heat::sample(Result& result, std::size_t repeat, benchmark::State& state) {
    // The heat that ran before this one no longer needs its worlds.
    static Heat* running = nullptr;
    if (running && running != this) running->release();
    running = this;

    if (row_->slow && result.longest_sample > patience) {
        state.SkipWithError("not repeated, for the time that it takes");
        return;
    }
    try {
        // Google Benchmark calls again with more iterations until the time suffices: the last call counts.
        if (result.samples.size() <= repeat) {
            if (!result.trial || needs_new_trial(repeat)) {
                set_up(result);
            } else if (!row_->prepared) {
                result.trial->run();  // Refills the caches after the other contestants.
            }
            result.samples.push_back(0);
        }
        const double seconds = seconds_for([&] { result.samples.back() = measure(*result.trial, state); });
        result.longest_sample = std::max(result.longest_sample, seconds);
        state.counters["figure"] = result.samples.back();
    } catch (const std::exception& error) {
        failure_ = result.entry->name() + ": " + error.what();
        result.samples.clear();
        result.trial.reset();
        state.SkipWithError(failure_.c_str());
    }
}

void Heat::schedule(int repeats, double seconds_per_sample) {
    if (row_->measure == Measure::heap_growth) repeats = 1;
    if (row_->slow) repeats = std::min(repeats, 3);
    for (std::size_t repeat = 0; repeat < static_cast<std::size_t>(repeats); ++repeat) {
        for (std::size_t turn = 0; turn < results_.size(); ++turn) {
            Result& result = results_[(turn + repeat) % results_.size()];
            const std::string name = row_->name + "/" + std::to_string(size_) + "/" + result.entry->name();
            auto* added = benchmark::RegisterBenchmark(
                name.c_str(), [this, &result, repeat](auto& state) { sample(result, repeat, state); });
            if (row_->measure != Measure::run_time) {
                added->Iterations(1);
            } else if (row_->fixed_runs != nullptr) {
                added->Iterations(static_cast<benchmark::IterationCount>(row_->fixed_runs(size_)));
            } else if (row_->prepared) {
                // A big run is long enough alone, and each more of them would need preparing.
                size_ >= medium ? added->Iterations(1) : added->MinTime(seconds_per_sample / 4);
                added->UseManualTime();
            } else {
                added->MinTime(seconds_per_sample)->UseRealTime();
            }
        }
    }
}

}  // namespace bench
