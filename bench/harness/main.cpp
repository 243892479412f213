#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string_view>
#include <tuple>

#include "harness/heap.hpp"
#include "harness/table.hpp"

namespace bench {
namespace {

void print_usage() {
    std::puts(
        "Usage: weft-bench [options] [row...]\n"
        "A row is named by any part of its name. With none, all rows run.\n"
        "  --list        print the rows' names\n"
        "  --core        only the core rows that measure run time\n"
        "  --small       only each row's smallest size\n"
        "  --quick       3 repeats at that size, without the slow rows\n"
        "  --check       compare checksums at each row's smallest size, and time nothing; needs EnTT, "
        "Box2D and cereal\n"
        "  --size=N      only the rows that have this size, such as 10000\n"
        "  --repeats=N   samples per contestant (15, or 7 from 100,000 entities on)\n"
        "  --results=FILE             also write the table as JSON\n"
        "  --benchmark_filter=REGEX   only these of row/size/contestant, such as 'get/.*/(Weft|EnTT)'\n"
        "  --benchmark_out=FILE       also write every sample as JSON");
}

struct Options {
    std::vector<std::string_view> rows;
    bool list = false;
    bool core = false;
    bool small = false;
    bool quick = false;
    bool check = false;
    std::size_t size = 0;
    std::size_t repeats = 0;
    std::string results;
};

bool read_count(std::string_view argument, std::string_view prefix, std::size_t& count) {
    if (!argument.starts_with(prefix)) return false;
    argument.remove_prefix(prefix.size());
    if (argument.size() > 9 || argument.find_first_not_of("0123456789") != std::string_view::npos)
        return false;
    count = std::strtoul(std::string(argument).c_str(), nullptr, 10);
    return count != 0;
}

bool read_option(std::string_view argument, Options& options) {
    if (argument == "--list") return options.list = true;
    if (argument == "--core") return options.core = true;
    if (argument == "--small") return options.small = true;
    if (argument == "--quick") return options.small = options.quick = true;
    if (argument == "--check") return options.small = options.check = true;
    if (constexpr std::string_view prefix = "--results="; argument.starts_with(prefix)) {
        options.results = argument.substr(prefix.size());
        return !options.results.empty();
    }
    if (argument.starts_with('-')) {
        return read_count(argument, "--size=", options.size) ||
               read_count(argument, "--repeats=", options.repeats);
    }
    options.rows.push_back(argument);
    return std::ranges::any_of(
        entries(), [&](const Entry& entry) { return entry.row->name.find(argument) != std::string::npos; });
}

std::vector<const Row*> chosen_rows(const Options& options) {
    std::vector<const Row*> rows;
    for (const Entry& entry : entries()) {
        const Row& row = *entry.row;
        const auto names_it = [&](std::string_view part) { return row.name.find(part) != std::string::npos; };
        const bool too_slow =
            (options.quick && row.slow) || (options.check && row.measure == Measure::compile_time);
        if (options.rows.empty() ? too_slow : std::ranges::none_of(options.rows, names_it)) continue;
        if (options.core && !(row.core && row.measure == Measure::run_time)) continue;
        if (row.measure == Measure::heap_growth && !can_measure_heap) continue;
        if (std::ranges::find(rows, &row) == rows.end()) rows.push_back(&row);
    }
    std::ranges::sort(rows, {},
                      [](const Row* row) { return std::tuple{!row->workload, !row->core, row->position}; });
    return rows;
}

std::vector<Heat> chosen_heats(const Options& options) {
    std::vector<Heat> heats;
    for (const Row* row : chosen_rows(options)) {
        const std::size_t only = options.size == 0 && options.small ? row->sizes[0] : options.size;
        for (const std::size_t size : row->sizes) {
            if (only == 0 || only == size) heats.emplace_back(*row, size);
        }
    }
    return heats;
}

// Names each row on stderr as it starts, in place of Google Benchmark's line for every sample.
class Progress : public benchmark::BenchmarkReporter {
public:
    bool ReportContext(const Context& /*context*/) override { return true; }
    void ReportRuns(const std::vector<Run>& runs) override {
        const std::string& name = runs.front().run_name.function_name;
        const std::string heat = name.substr(0, name.rfind('/'));
        if (heat != current_) std::fprintf(stderr, "%s ", heat.c_str());
        current_ = heat;
    }
    void Finalize() override { std::fputs("\n\n", stderr); }

private:
    std::string current_;
};

bool report_failures(const std::vector<Heat>& heats) {
    bool failed = false;
    for (const Heat& heat : heats) {
        if (heat.failure().empty()) continue;
        std::fprintf(stderr, "FAILED %s/%zu: %s\n", heat.row().name.c_str(), heat.size(),
                     heat.failure().c_str());
        failed = true;
    }
    return failed;
}

int check_heats(std::vector<Heat>& heats) {
    for (Heat& heat : heats) {
        heat.check();
        const char* name = heat.row().name.c_str();
        if (!heat.failure().empty()) {
            std::printf("%-22s FAILED\n", name);
        } else if (heat.is_compared()) {
            std::printf("%-22s %zu contestants agree\n", name, heat.results().size());
        } else {
            std::printf("%-22s unchecked: only Weft runs it\n", name);
        }
    }
    return report_failures(heats) ? 1 : 0;
}

int time_heats(std::vector<Heat>& heats, const Options& options) {
    const auto cannot_write = [&] {
        std::fprintf(stderr, "weft-bench: cannot write to %s.\n", options.results.c_str());
        return 2;
    };
    // Opened first, so that a wrong path costs no run, and a run that fails leaves no old results behind.
    std::ofstream file;
    if (!options.results.empty()) file.open(options.results);
    if (!file) return cannot_write();

    for (Heat& heat : heats) {
        // A shared processor changes pace from moment to moment, which many short turns even out best.
        const bool cheap = heat.size() < medium;
        const int usual = options.quick ? 3 : cheap ? 15 : 7;
        heat.schedule(options.repeats != 0 ? static_cast<int>(options.repeats) : usual, cheap ? 0.005 : 0.02);
    }
    Progress progress;
    if (benchmark::RunSpecifiedBenchmarks(&progress) == 0) return 2;
    const Summary summary = summarise(heats);
    print_table(summary);
    std::printf("Built with %s.\n", WEFT_BENCH_BUILD);
    if (report_failures(heats)) return 1;
    if (file.is_open()) write_results(file, summary, WEFT_BENCH_BUILD, WEFT_BENCH_PRESENT);
    return file.is_open() && !file.flush() ? cannot_write() : 0;
}

int run(const Options& options) {
    if (options.list) {
        for (const Row* row : chosen_rows(options))
            std::printf("%-22s %s\n", row->name.c_str(), row->title.c_str());
        return 0;
    }
    settle_heap();
    std::vector<Heat> heats = chosen_heats(options);
    if (heats.empty()) {
        std::fputs("weft-bench: no row fits all of these options.\n", stderr);
        return 2;
    }
    const int status = options.check ? check_heats(heats) : time_heats(heats, options);
    std::printf("Peers: %s. Absent: %s.\n", WEFT_BENCH_PRESENT, WEFT_BENCH_ABSENT);
    return status;
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
    benchmark::Initialize(&argc, argv, bench::print_usage);
    bench::Options options;
    for (int i = 1; i < argc; ++i) {
        if (bench::read_option(argv[i], options)) continue;
        std::fprintf(stderr, "weft-bench: '%s' is no valid option or row. See --help and --list.\n", argv[i]);
        return 2;
    }
    return bench::run(options);
}
