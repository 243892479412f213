// weft-epidemic: runs the model of model.cpp on threads or MPI ranks. Every rank runs all of this file, and
// rank 0 alone prints and writes the results.

#include <chrono>
#include <cinttypes>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <set>
#include <string>
#include <vector>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

#include "flags.hpp"
#include "pictures.hpp"

namespace epidemic {
namespace {

namespace shard = weft::shard;
using Clock = std::chrono::steady_clock;

/// A tile may be as large as the flags make it.
constexpr weft::LoadLimits limits{
    .max_bytes = SIZE_MAX / 2, .max_memory = SIZE_MAX / 2, .max_entities = UINT32_MAX};

/// The census of each step so far, from step 0. A checkpoint has it too, so a resumed run writes whole files.
using History = std::vector<Census>;

/// Finds a path that cannot be written before the run and not after it, and leaves the file as it is.
void require_writable(const std::filesystem::path& path) {
    if (path.empty()) return;
    const bool existed = std::filesystem::exists(std::filesystem::symlink_status(path));
    if (!std::ofstream{path, std::ios::app}) fail_to_write(path);
    if (!existed) std::filesystem::remove(path);
}

/// Makes the checkpoint's folder, which may be meant to hold the results too, and tries each path.
void prepare_outputs(const Flags& flags) {
    namespace fs = std::filesystem;
    std::set<fs::path> taken;
    if (!flags.resume.empty())
        taken.insert(fs::weakly_canonical(fs::absolute(flags.resume / "checkpoint.weft")));
    if (!flags.checkpoint.empty()) {
        const fs::path manifest = flags.checkpoint / "checkpoint.weft";
        std::error_code error;
        fs::create_directories(flags.checkpoint, error);
        if (error) throw weft::Error{flags.checkpoint.string() + " cannot be made: " + error.message() + "."};
        require_writable(flags.checkpoint / "checkpoint.weft.weft-draft");
        // Writing the checkpoint would refuse to replace anything but a manifest.
        if (const auto old = shard::read_checkpoint(flags.checkpoint, limits); !old && fs::exists(manifest)) {
            throw weft::Error{
                "--checkpoint would replace a file that is no sound manifest. Move it away, or "
                "choose another folder. " +
                old.error().message};
        }
        taken.insert(fs::weakly_canonical(fs::absolute(manifest)));
    }
    for (const fs::path& path : {flags.csv, flags.curves, flags.map}) {
        require_writable(path);
        if (path.empty() || fs::is_other(path)) continue;
        if (!taken.insert(fs::weakly_canonical(fs::absolute(path))).second)
            throw weft::Error{path.string() + " would be used for two things. Give each file its own path."};
    }
}

/// Refuses a model that plainly cannot fit. The system would otherwise kill the run, with no word of why.
void require_memory([[maybe_unused]] const Parameters& model, [[maybe_unused]] std::size_t ranks) {
#ifdef _SC_PHYS_PAGES
    constexpr std::uint64_t bytes_of_an_agent = 200;
    constexpr std::uint64_t bytes_of_a_tile = 100'000;
    const std::uint64_t tiles = std::uint64_t{model.tiles} * model.tiles;
    const std::uint64_t needed = (model.agents * bytes_of_an_agent + tiles * bytes_of_a_tile) / ranks;
    const auto present = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
    if (needed <= present) return;
    throw weft::Error{"each rank would need over " + std::to_string(needed >> 20U) +
                      " MiB of memory, and this machine has " + std::to_string(present >> 20U) +
                      ". Use fewer agents or tiles, or more machines."};
#endif
}

/// Gains a row after each step, so a run that is stopped leaves its counts so far.
class CsvFile {
public:
    /// With an empty path it writes nothing.
    explicit CsvFile(std::filesystem::path path) : path_(std::move(path)) {
        if (path_.empty()) return;
        file_.open(path_, std::ios::binary);
        if (!file_) fail_to_write(path_);
        const Census none;
        const weft::ValueType type = weft::value_of(none).type();
        file_ << "step";
        for (const weft::Field& field : type.fields()) file_ << ',' << field.name;
        file_ << '\n';
    }

    void catch_up(const History& history) {
        if (path_.empty()) return;
        for (; rows_ < history.size(); ++rows_) {
            const weft::ConstValue census = weft::value_of(history[rows_]);
            const weft::ValueType type = census.type();
            file_ << rows_;
            for (const weft::Field& field : type.fields())
                file_ << ',' << weft::to_string(census[field.name]);
            file_ << '\n';
        }
        if (!file_.flush()) fail_to_write(path_);
    }

private:
    std::filesystem::path path_;
    std::ofstream file_;
    std::size_t rows_ = 0;
};

/// One line on a terminal, which is rewritten a few times a second, and wiped at the end.
class Progress {
public:
    explicit Progress(bool wanted) : is_shown_(wanted && isatty(fileno(stderr)) != 0) {}
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress() {
        if (is_shown_) std::fputs("\r\x1b[K", stderr);
    }

    void show(std::uint64_t step, std::uint64_t steps, const Census& census) {
        if (!is_shown_ || Clock::now() - last_ < std::chrono::milliseconds(100)) return;
        std::fprintf(stderr,
                     "\rstep %" PRIu64 " of %" PRIu64 ": %" PRIu64 " infectious, %" PRIu64 " recovered\x1b[K",
                     step, steps, census.infectious, census.recovered);
        last_ = Clock::now();
    }

private:
    bool is_shown_;
    Clock::time_point last_;
};

void run_steps(shard::Simulation& simulation, const Flags& flags, History& history, bool speaks) {
    const auto save = [&] { simulation.checkpoint(flags.checkpoint, weft::encode(history)).value(); };
    CsvFile csv{speaks ? flags.csv : std::filesystem::path{}};
    csv.catch_up(history);
    for (Progress progress{speaks}; simulation.steps() < flags.steps;) {
        simulation.step();
        history.push_back(simulation.sum(take_census));
        csv.catch_up(history);
        const std::uint64_t step = simulation.steps();
        progress.show(step, flags.steps, history.back());
        if (flags.checkpoint_every != 0 && step % flags.checkpoint_every == 0 && step != flags.steps) save();
    }
    if (!flags.checkpoint.empty()) save();
}

/// Takes the model and the history from the checkpoint.
History read_history(Flags& flags) {
    const shard::Checkpoint checkpoint = shard::read_checkpoint(flags.resume, limits).value();
    adopt_settings(flags, checkpoint.settings);
    if (flags.steps < checkpoint.steps) {
        throw weft::Error{"the checkpoint is at step " + std::to_string(checkpoint.steps) +
                          ", so the run cannot end at step " + std::to_string(flags.steps) +
                          ". Raise --steps."};
    }
    return weft::decode<History>(checkpoint.attachment, {.source = flags.resume.string()}).value();
}

void print_summary(const Census& end, std::uint64_t steps_run, double seconds) {
    std::printf("susceptible %" PRIu64 ", exposed %" PRIu64 ", infectious %" PRIu64 ", recovered %" PRIu64
                "\n",
                end.susceptible, end.exposed, end.infectious, end.recovered);
    std::printf("infections %" PRIu64 ", births %" PRIu64 ", deaths %" PRIu64 ", warnings %" PRIu64
                " (and %" PRIu64 " that bounced)\n",
                end.infections, end.births, end.deaths, end.warnings, end.bounces);
    if (steps_run == 0) return;
    std::printf("%" PRIu64 " steps in %.2f s, %.2f ms each\n", steps_run, seconds,
                seconds * 1000 / static_cast<double>(steps_run));
}

void simulate(Flags flags, const shard::Cluster& cluster) {
    const bool speaks = cluster.rank() == 0;
    if (speaks) prepare_outputs(flags);
    History history = flags.resume.empty() ? History{} : read_history(flags);
    require_memory(flags.parameters, cluster.size());

    weft::ThreadPool pool{flags.threads == 0 && cluster.size() > 1 ? 1 : flags.threads};
    const shard::SimulationOptions options{
        .cluster = cluster, .executor = &pool, .balance_every = flags.balance_every, .limits = limits};
    const Parameters& model = flags.parameters;
    shard::Simulation simulation =
        flags.resume.empty() ? shard::Simulation{make_model(model), options}
                             : shard::Simulation::resume(make_model(model), flags.resume, options).value();
    if (history.empty()) history.push_back(simulation.sum(take_census));
    const std::uint64_t first_step = simulation.steps();
    if (speaks) {
        std::printf("agents %" PRIu64 ", tiles %u by %u, seed %" PRIu64 ", steps %" PRIu64 " to %" PRIu64
                    ", ranks %zu, threads %zu\n",
                    model.agents, model.tiles, model.tiles, model.seed, first_step, flags.steps,
                    cluster.size(), pool.thread_count());
        std::fflush(stdout);
    }

    const Clock::time_point start = Clock::now();
    run_steps(simulation, flags, history, speaks);
    const double seconds = std::chrono::duration<double>(Clock::now() - start).count();
    const std::uint64_t hash = simulation.hash();
    const Map map = flags.map.empty() ? Map{} : survey(simulation, model);
    if (!speaks) return;
    print_summary(history.back(), flags.steps - first_step, seconds);
    if (!flags.curves.empty()) write_file(flags.curves, draw_curves(history));
    if (!flags.map.empty()) write_file(flags.map, draw_map(map, flags.steps));
    std::printf("hash %016" PRIx64 "\n", hash);
    if (std::fflush(stdout) != 0) fail_to_write("the standard output");
}

}  // namespace
}  // namespace epidemic

int main(int argc, char** argv) {
#ifdef SIGXFSZ
    // A limit on the size of files should be an error with a message, as a full disk is.
    std::signal(SIGXFSZ, SIG_IGN);
#endif
    try {
        const auto cluster = weft::shard::Cluster::launched();
        const weft::Result<> outcome = cluster.together([&] {
            if (auto flags = epidemic::parse_flags(argc, argv, cluster.rank() == 0))
                epidemic::simulate(std::move(*flags), cluster);
        });
        if (!outcome && cluster.rank() == 0)
            std::fprintf(stderr, "weft-epidemic: %s\n", outcome.error().what());
        return outcome ? 0 : 1;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "weft-epidemic: %s\n", error.what());
        return 1;
    }
}
