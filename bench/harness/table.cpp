#include "harness/table.hpp"

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <fstream>
#include <iomanip>
#include <thread>

namespace bench {
namespace {

using Line = std::vector<std::string>;

Line headings() {
    return {"scenario", "entities", "unit",    "Weft",   "arrays",  "peers",
            "ratio",    "spread",   "in mean", "target", "checksum"};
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

std::string describe(const Verdict& verdict, const Row& row) {
    const Target* target = verdict.target;
    std::string text = target ? "" : "at most ";
    if (target && target->subject != "Weft") text.append(target->subject).append(": ");
    text += figure(target ? target->ratio : row.at_most);
    const bool named = target && !target->against.empty();
    if (named) text.append(" vs ").append(target->against);
    if (!verdict.achieved) return text + " not measured";
    text += verdict.met ? " met" : " MISSED";
    return named ? text + " (" + figure(*verdict.achieved) + ")" : text;
}

std::string unit(const Row& row) {
    if (row.measure == Measure::compile_time) return "s";
    if (row.measure == Measure::longest_run) return "ms";
    return std::string(row.measure == Measure::heap_growth ? "bytes/" : "ns/").append(row.unit);
}

Line cells(const Outcome& outcome) {
    const Heat& heat = *outcome.heat;
    std::string ours;
    std::string arrays;
    std::string peers;
    for (const auto& [entry, median] : outcome.figures) {
        std::string& cell = entry->is_peer() ? peers : entry->library == "Weft" ? ours : arrays;
        const std::string label = entry->is_peer() ? entry->name() : entry->variant;
        append(cell, label + (label.empty() ? "" : " ") + figure(median));
    }
    std::string targets;
    for (const Verdict& verdict : outcome.verdicts) append(targets, describe(verdict, heat.row()));

    char checksum[16] = "unchecked";
    if (heat.is_compared()) {
        std::snprintf(checksum, sizeof checksum, "%08x", static_cast<unsigned>(heat.checksum()));
    }
    const std::optional<Ratio>& ratio = outcome.ratio;
    return {heat.row().title,
            heat.size() == 0 ? "" : with_commas(heat.size()),
            unit(heat.row()),
            ours,
            arrays,
            peers,
            ratio ? figure(ratio->of_medians) : "",
            ratio ? figure(ratio->low) + "-" + figure(ratio->high) : "",
            outcome.counts ? "yes" : "",
            targets,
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

void print_score(const char* rows, const Score& score, const char* goal) {
    if (score.mean.count() != 0) {
        std::printf("%s rows: the geometric mean of %d timed ratios is %.2f%s.\n", rows, score.mean.count(),
                    score.mean.value(), goal);
    }
    if (score.targets != 0) {
        std::printf("%s rows: %d of %d measured targets met.\n", rows, score.targets_met, score.targets);
    }
}

std::string processor() {
    std::ifstream info{"/proc/cpuinfo"};
    for (std::string line; std::getline(info, line);) {
        const std::size_t colon = line.find(": ");
        if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
    }
    return "an unknown processor";
}

void write_score(std::ostream& out, const char* key, const Score& score) {
    out << std::quoted(key) << R"(: {"mean": )" << score.mean.value() << R"(, "ratios": )"
        << score.mean.count() << R"(, "targets": )" << score.targets << R"(, "met": )" << score.targets_met
        << "},\n";
}

void write_row(std::ostream& out, const Outcome& outcome) {
    const Row& row = outcome.heat->row();
    out << R"({"name": )" << std::quoted(row.name) << R"(, "size": )" << outcome.heat->size()
        << R"(, "core": )" << (outcome.heat->group() == Group::core) << R"(, "workload": )" << row.workload
        << R"(, "counts": )" << outcome.counts;
    if (const std::optional<Ratio>& ratio = outcome.ratio) {
        out << R"(, "ratio": {"peer": )" << std::quoted(ratio->peer->name()) << R"(, "weft": )" << ratio->weft
            << R"(, "value": )" << ratio->of_medians << R"(, "low": )" << ratio->low << R"(, "high": )"
            << ratio->high << '}';
    }
    const auto missed = [](const Verdict& verdict) { return verdict.achieved && !verdict.met; };
    out << R"(, "missed": )" << std::ranges::any_of(outcome.verdicts, missed) << R"(, "cells": {)";
    const Line keys = headings();
    const Line values = cells(outcome);
    for (std::size_t i = 0; i < keys.size(); ++i) {
        out << (i == 0 ? "" : ", ") << std::quoted(keys[i]) << ": " << std::quoted(values[i]);
    }
    out << "}}";
}

}  // namespace

void print_table(const Summary& summary) {
    for (const auto& [group, title] :
         {std::pair{Group::workloads, "Workloads\n"}, std::pair{Group::core, "Core rows\n"},
          std::pair{Group::further, "Further rows\n"}}) {
        std::vector<Line> lines{headings()};
        for (const Outcome& outcome : summary.outcomes) {
            if (outcome.heat->group() == group) lines.push_back(cells(outcome));
        }
        if (lines.size() == 1) continue;
        std::puts(title);
        print_aligned(lines);
        std::puts("");
    }
    std::puts("Ratio: the best peer's median divided by Weft's. Above 1, Weft is ahead.");
    std::puts("A mean covers the timed rows that both EnTT and flecs ran, with Weft's default storage.");
    print_score("Workload", summary.workloads, " (target 1.5 over all of them)");
    print_score("Core", summary.core, " (target 2 over all of them)");
    print_score("Further", summary.further, "");
}

void write_results(std::ostream& out, const Summary& summary, const char* build, const char* peers) {
    const std::time_t now = std::time(nullptr);
    out << std::boolalpha << R"({"release": )" << std::quoted(WEFT_BENCH_RELEASE) << R"(, "date": ")"
        << std::put_time(std::gmtime(&now), "%F") << R"(", "build": )" << std::quoted(build)
        << R"(, "peers": )" << std::quoted(peers) << R"(, "processor": )" << std::quoted(processor())
        << R"(, "threads": )" << std::thread::hardware_concurrency() << ",\n";
    write_score(out, "workloads", summary.workloads);
    write_score(out, "core", summary.core);
    write_score(out, "further", summary.further);
    out << R"("rows": [)";
    for (const Outcome& outcome : summary.outcomes) {
        out << (&outcome == summary.outcomes.data() ? "\n" : ",\n");
        write_row(out, outcome);
    }
    out << "]}\n";
}

}  // namespace bench
