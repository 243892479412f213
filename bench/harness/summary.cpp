#include "harness/summary.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace bench {
namespace {

double median(const Result& result) {
    std::vector<double> samples = result.samples;
    std::ranges::sort(samples);
    return (samples[samples.size() / 2] + samples[(samples.size() - 1) / 2]) / 2;
}

// The contestant of that name, or with no name the best peer. Null if it did not run.
const Result* find(const Heat& heat, const std::string& name) {
    const Result* best = nullptr;
    for (const Result& result : heat.results()) {
        const bool wanted = name.empty() ? result.entry->is_peer() : result.entry->name() == name;
        if (wanted && !result.samples.empty() && (!best || median(result) < median(*best))) best = &result;
    }
    return best;
}

Ratio ratio_of(const Result& peer, const Result& weft) {
    Ratio ratio{peer.entry, median(weft), median(peer) / median(weft),
                std::numeric_limits<double>::infinity(), 0};
    for (std::size_t i = 0; i < std::min(peer.samples.size(), weft.samples.size()); ++i) {
        ratio.low = std::min(ratio.low, peer.samples[i] / weft.samples[i]);
        ratio.high = std::max(ratio.high, peer.samples[i] / weft.samples[i]);
    }
    return ratio;
}

Verdict judge(const Heat& heat, const Target& target) {
    const Result* subject = find(heat, target.subject);
    const Result* other = find(heat, target.against);
    if (!subject || !other) return {&target, std::nullopt};
    const double ratio = median(*other) / median(*subject);
    return {&target, ratio, ratio >= target.ratio};
}

// A row that one of the two sat out may lack the library that would have won it.
bool counts_in_mean(const Outcome& outcome) {
    const Row& row = outcome.heat->row();
    const auto ran = [&](const char* library) {
        return std::ranges::any_of(outcome.figures,
                                   [&](const Figure& figure) { return figure.entry->library == library; });
    };
    const bool timed = row.measure == Measure::run_time || row.measure == Measure::longest_run;
    return timed && !row.sparse && ran("EnTT") && ran("flecs");
}

Outcome outcome_of(const Heat& heat) {
    const Row& row = heat.row();
    Outcome outcome{&heat};
    for (const Result& result : heat.results()) {
        if (!result.samples.empty()) outcome.figures.push_back({result.entry, median(result)});
    }
    for (const Target& target : row.targets) {
        if (target.size == 0 || target.size == heat.size()) outcome.verdicts.push_back(judge(heat, target));
    }
    const Result* weft = find(heat, "Weft");
    if (!weft) return outcome;
    if (const Result* peer = find(heat, "")) outcome.ratio = ratio_of(*peer, *weft);
    outcome.counts = counts_in_mean(outcome);
    if (row.at_most != 0 && heat.size() == row.sizes.back()) {
        outcome.verdicts.push_back({nullptr, median(*weft), median(*weft) <= row.at_most});
    }
    return outcome;
}

void count(const Outcome& outcome, Score& score) {
    if (outcome.ratio && outcome.counts) score.mean.add(outcome.ratio->of_medians);
    for (const Verdict& verdict : outcome.verdicts) {
        if (verdict.achieved) ++score.targets;
        if (verdict.met) ++score.targets_met;
    }
}

}  // namespace

void Mean::add(double ratio) {
    logs_ += std::log(ratio);
    ++count_;
}

double Mean::value() const {
    return count_ == 0 ? 1 : std::exp(logs_ / count_);
}

Summary summarise(const std::vector<Heat>& heats) {
    Summary summary;
    for (const Heat& heat : heats) {
        Outcome outcome = outcome_of(heat);
        if (outcome.figures.empty()) continue;
        Score& others = heat.group() == Group::core ? summary.core : summary.further;
        count(outcome, heat.group() == Group::workloads ? summary.workloads : others);
        summary.outcomes.push_back(std::move(outcome));
    }
    return summary;
}

}  // namespace bench
