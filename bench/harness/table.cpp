#include "harness/table.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <limits>

namespace bench {
namespace {

using Line = std::vector<std::string>;

struct Totals {
    double log_ratios = 0;
    int ratios = 0;
    int targets = 0;
    int targets_met = 0;
};

double median(const Result& result) {
    std::vector<double> samples = result.samples;
    std::ranges::sort(samples);
    return (samples[samples.size() / 2] + samples[(samples.size() - 1) / 2]) / 2;
}

std::string figure(double value) {
    char text[32];
    std::snprintf(text, sizeof text, "%.*f", value < 10 ? 2 : value < 100 ? 1 : 0, value);
    return text;
}

std::string with_commas(std::size_t number) {
    if (number < 1000) return std::to_string(number);
    return with_commas(number / 1000).append(",").append(std::to_string(1000 + number % 1000), 1);
}

void append(std::string& list, const std::string& item) {
    list.append(list.empty() ? "" : "; ").append(item);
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

// The lowest and highest ratio within one repeat, whose samples were taken moments apart.
std::string spread(const Result& peer, const Result& weft) {
    double low = std::numeric_limits<double>::infinity();
    double high = 0;
    for (std::size_t i = 0; i < std::min(peer.samples.size(), weft.samples.size()); ++i) {
        low = std::min(low, peer.samples[i] / weft.samples[i]);
        high = std::max(high, peer.samples[i] / weft.samples[i]);
    }
    return figure(low) + "-" + figure(high);
}

std::string verdict(bool met, Totals& totals) {
    ++totals.targets;
    if (met) ++totals.targets_met;
    return met ? "met" : "MISSED";
}

std::string targets(const Heat& heat, Totals& totals) {
    std::string cell;
    for (const Target& target : heat.row().targets) {
        if (target.size != 0 && target.size != heat.size()) continue;
        std::string text = figure(target.ratio);
        if (!target.against.empty()) text += " vs " + target.against;
        const Result* subject = find(heat, target.subject);
        const Result* other = find(heat, target.against);
        if (subject && other) {
            const double ratio = median(*other) / median(*subject);
            text.append(" ").append(verdict(ratio >= target.ratio, totals));
            if (!target.against.empty()) text.append(" (").append(figure(ratio)).append(")");
        } else {
            text += " not measured";
        }
        append(cell, text);
    }
    const double limit = heat.size() == heat.row().sizes.back() ? heat.row().at_most : 0;
    if (const Result* weft = find(heat, "Weft"); weft && limit != 0) {
        append(cell, "at most " + figure(limit) + " " + verdict(median(*weft) <= limit, totals));
    }
    return cell;
}

std::string unit(const Row& row) {
    if (row.measure == Measure::compile_time) return "s";
    return (row.measure == Measure::heap_growth ? "bytes/" : "ns/") + row.unit;
}

Line describe(const Heat& heat, Totals& totals) {
    std::string ours;
    std::string arrays;
    std::string peers;
    for (const Result& result : heat.results()) {
        if (result.samples.empty()) continue;
        const Entry& entry = *result.entry;
        std::string& cell = entry.is_peer() ? peers : entry.library == "Weft" ? ours : arrays;
        const std::string label = entry.is_peer() ? entry.name() : entry.variant;
        append(cell, label + (label.empty() ? "" : " ") + figure(median(result)));
    }

    std::string ratio;
    std::string range;
    const Result* weft = find(heat, "Weft");
    if (const Result* peer = find(heat, ""); peer && weft) {
        ratio = figure(median(*peer) / median(*weft));
        range = spread(*peer, *weft);
        if (heat.row().measure == Measure::run_time) {
            totals.log_ratios += std::log(median(*peer) / median(*weft));
            ++totals.ratios;
        }
    }

    char checksum[16] = "";
    if (heat.row().checked_runs != 0) {
        std::snprintf(checksum, sizeof checksum, "%08x", static_cast<unsigned>(heat.checksum()));
    }
    return {heat.row().title,
            heat.size() == 0 ? "" : with_commas(heat.size()),
            unit(heat.row()),
            ours,
            arrays,
            peers,
            ratio,
            range,
            targets(heat, totals),
            heat.failure().empty() ? checksum : "FAILED"};
}

void print_aligned(std::vector<Line> lines) {
    Line rule(lines.front().size());
    for (const Line& line : lines) {
        for (std::size_t i = 0; i < line.size(); ++i)
            rule[i].resize(std::max(rule[i].size(), line[i].size()), '-');
    }
    lines.insert(lines.begin() + 1, rule);
    for (const Line& line : lines) {
        for (std::size_t i = 0; i < line.size(); ++i) {
            std::printf("| %-*s ", static_cast<int>(rule[i].size()), line[i].c_str());
        }
        std::puts("|");
    }
}

}  // namespace

void print_table(const std::vector<Heat>& heats) {
    std::vector<Line> lines{
        {"scenario", "entities", "unit", "Weft", "arrays", "peers", "ratio", "spread", "target", "checksum"}};
    Totals totals;
    for (const Heat& heat : heats) {
        const auto ran = [](const Result& result) { return !result.samples.empty(); };
        if (std::ranges::any_of(heat.results(), ran)) lines.push_back(describe(heat, totals));
    }
    print_aligned(lines);
    std::puts("\nRatio: the best peer's median divided by Weft's. Above 1, Weft is ahead.");
    if (totals.ratios != 0) {
        std::printf("Geometric mean of %d timed ratios: %.2f (target 2 over all rows).\n", totals.ratios,
                    std::exp(totals.log_ratios / totals.ratios));
    }
    std::printf("Targets met: %d of the %d measured.\n", totals.targets_met, totals.targets);
}

}  // namespace bench
