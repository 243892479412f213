// Runs the contestants of one row at one size, in turns. Each trial's checksum is compared with the others'
// before it is timed, so that no figure comes from doing less work.
#pragma once

#include "harness/harness.hpp"

namespace benchmark {
class State;
}

namespace bench {

/// What one contestant achieved in one heat.
struct Result {
    const Entry* entry;
    std::vector<double> samples{};  ///< One for each repeat, in the row's measure.
    double longest_sample = 0;      ///< In seconds.
    std::unique_ptr<Trial> trial{};
    bool gave_checksum = false;
};

/// The sets of rows, each of which has a table and a mean of its own.
enum class Group { workloads, core, further };

/// One row at one size: a line of the table.
class Heat {
public:
    /// A heat of all who have entered the row.
    Heat(const Row& row, std::size_t size);
    /// A heat of these contestants, who may bring their samples.
    Heat(const Row& row, std::size_t size, std::vector<Result> results);

    [[nodiscard]] const Row& row() const { return *row_; }
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] Group group() const {
        if (row_->workload) return Group::workloads;
        return row_->core && size_ != medium ? Group::core : Group::further;
    }
    [[nodiscard]] const std::vector<Result>& results() const { return results_; }
    /// What the contestants agreed on, or 0 if the row has no checksum.
    [[nodiscard]] std::uint64_t checksum() const { return checksum_; }
    /// Whether Weft's checksum has been compared with another library's.
    [[nodiscard]] bool is_compared() const;
    /// What went wrong, if anything: a contestant that threw, gave another checksum, or had nobody to agree
    /// with.
    [[nodiscard]] const std::string& failure() const { return failure_; }

    /// Compares the contestants' checksums without timing them. It is a failure if there is nothing to
    /// compare, unless the row says so.
    void check();
    /// Registers each contestant with Google Benchmark `repeats` times, in turns. The heat must stay put.
    void schedule(int repeats, double seconds_per_sample);

private:
    void set_up(Result& result);
    [[nodiscard]] bool needs_new_trial(std::size_t repeat) const;
    void sample(Result& result, std::size_t repeat, benchmark::State& state);
    double measure(Trial& trial, benchmark::State& state) const;
    void release();

    const Row* row_;
    std::size_t size_;
    std::vector<Result> results_;
    std::uint64_t checksum_ = 0;
    const Entry* first_checked_ = nullptr;
    std::string failure_;
};

}  // namespace bench
