// What a scenario needs to define a row of the table and to enter a contestant in it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace bench {

inline constexpr std::size_t small = 10'000;
inline constexpr std::size_t medium = 100'000;
inline constexpr std::size_t large = 1'000'000;

/// One contestant, set up for one row. Its constructor takes the number of entities and is not timed.
class Trial {
public:
    Trial() = default;
    Trial(const Trial&) = delete;
    Trial& operator=(const Trial&) = delete;
    virtual ~Trial() = default;

    /// Called before each run, outside the timing, if the row says `prepared`.
    virtual void prepare() {}
    /// The work that is timed.
    virtual void run() = 0;
    /// Sums up the result after the row's `checked_runs`. Every contestant must give the same.
    virtual std::uint64_t checksum() = 0;
};

/// What Weft aims for in a row: another contestant's figure divided by its own.
struct Target {
    double ratio = 1;
    std::size_t size = 0;          ///< The size this applies to, or 0 for all.
    std::string against{};         ///< A contestant such as "EnTT view", or empty for the best peer.
    std::string subject = "Weft";  ///< Or one of its variants.
};

enum class Measure {
    run_time,      ///< Nanoseconds per unit.
    longest_run,   ///< Milliseconds for the longest of a series of runs, one for each unit.
    compile_time,  ///< Seconds per run.
    heap_growth,   ///< Bytes that a run adds to the heap per unit, less `Row::payload`.
};

/// One scenario. Define it as an `inline const` in the header that its contestants share.
struct Row {
    int position = 0;  ///< Rows are printed in this order.
    std::string name{};
    std::string title{};
    std::string unit = "entity";
    std::size_t (*units)(std::size_t size) = [](std::size_t size) { return size; };  ///< In one run.
    std::vector<std::size_t> sizes{small, large};
    std::vector<Target> targets{};
    double at_most = 0;  ///< A target for Weft's own figure at the largest size, if not 0.
    Measure measure = Measure::run_time;
    double payload = 0;
    bool prepared = false;  ///< Whether a run uses up what `Trial::prepare` sets up.
    int checked_runs = 3;
    /// For work that changes as the world evolves: each sample is this many runs from a new trial, so that
    /// all contestants go through the same states. If null, a sample is as many runs as fill a set time.
    std::size_t (*fixed_runs)(std::size_t size) = nullptr;
    /// Whether the row is about sparse storage. In every other row, the contestant "Weft" must use the
    /// default.
    bool sparse = false;
    /// Whether no other library can run the row, which leaves its result unchecked. Any other row needs two.
    bool weft_only = false;
    bool slow = false;      ///< Gets 3 samples at most, and is left out of `--quick`.
    bool core = false;      ///< Is one of the rows that Weft's goals were set on, at each size but `medium`.
    bool workload = false;  ///< Is one of the rows that were chosen outside this project.
};

/// A contestant in a row. Every library but "Weft" and "arrays" is a peer.
struct Entry {
    const Row* row;
    std::string library;
    std::string variant;
    std::function<std::unique_ptr<Trial>(std::size_t size)> make;
    std::size_t largest = 0;  ///< If not 0, the contestant sits out larger sizes.

    [[nodiscard]] std::string name() const { return variant.empty() ? library : library + " " + variant; }
    [[nodiscard]] bool is_peer() const { return library != "Weft" && library != "arrays"; }
};

/// Every contestant entered so far.
std::vector<Entry>& entries();

/// Enters a contestant as the program starts: `const bench::Enter<Iterate> entry{row, "EnTT", "group"};`
template <class T>
struct Enter {
    Enter(const Row& row, const char* library, const char* variant = "") {
        const auto make = [](std::size_t size) { return std::make_unique<T>(size); };
        entries().push_back({&row, library, variant, make});
    }
};

/// Keeps the compiler from merging or dropping the work on either side. Defined out of its sight.
void barrier();

/// The numbers below `count` in a random order, the same on every call.
std::vector<std::uint32_t> shuffled(std::size_t count);

/// A hash of records that ignores their order, since each library iterates in its own.
class Checksum {
public:
    /// Adds one record made of the values' bytes. They must have no padding.
    template <class... Values>
    void add(const Values&... values) {
        std::uint64_t record = 1;
        ((record = mix(record, &values, sizeof values)), ...);
        sum_ += record;
    }
    [[nodiscard]] std::uint64_t value() const { return sum_; }

private:
    static std::uint64_t mix(std::uint64_t hash, const void* bytes, std::size_t size);
    std::uint64_t sum_ = 0;
};

}  // namespace bench
