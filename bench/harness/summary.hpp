// What the samples come to: medians, ratios, targets met, and means.
#pragma once

#include <optional>

#include "harness/heat.hpp"

namespace bench {

struct Figure {
    const Entry* entry;
    double median;
};

/// The best peer's figure divided by Weft's.
struct Ratio {
    const Entry* peer;
    double weft;  ///< The median of the contestant "Weft", never of a variant.
    double of_medians;
    double low;   ///< The lowest within one repeat, whose samples were taken moments apart.
    double high;  ///< The highest.
};

struct Verdict {
    const Target* target;            ///< Null for the row's `at_most`.
    std::optional<double> achieved;  ///< Nothing if one side did not run.
    bool met = false;
};

struct Outcome {
    const Heat* heat;
    std::vector<Figure> figures{};
    std::optional<Ratio> ratio{};
    std::vector<Verdict> verdicts{};
    /// Whether the ratio is in a mean: the row is timed, has Weft's default storage, and EnTT and flecs ran
    /// it.
    bool counts = false;
};

/// A geometric mean.
class Mean {
public:
    void add(double ratio);
    [[nodiscard]] int count() const { return count_; }
    /// 1 while there are no ratios.
    [[nodiscard]] double value() const;

private:
    double logs_ = 0;
    int count_ = 0;
};

/// The standing of a set of rows.
struct Score {
    Mean mean;  ///< Of the outcomes that count.
    int targets = 0;
    int targets_met = 0;
};

struct Summary {
    std::vector<Outcome> outcomes;  ///< One for each heat that has samples.
    Score core;
    Score further;
    Score workloads;
};

/// The summary points into the heats.
Summary summarise(const std::vector<Heat>& heats);

}  // namespace bench
