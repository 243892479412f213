// Shows how saving and loading grow with the world. Peak memory belongs to a process, so each case has its
// own.

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>

#include "save/described.hpp"

namespace {

double peak_bytes() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return 1024.0 * static_cast<double>(usage.ru_maxrss);
}

/// The best of three: on a virtual machine, the first touch of memory costs what the host pleases.
template <class Prepare, class Work>
double nanoseconds_for(Prepare prepare, Work work) {
    std::chrono::duration<double, std::nano> best = std::chrono::hours{1};
    for (int run = 0; run < 3; ++run) {
        prepare();
        const auto start = std::chrono::steady_clock::now();
        work();
        best = std::min<decltype(best)>(best, std::chrono::steady_clock::now() - start);
    }
    return best.count();
}

bool measure(bool json, std::size_t count) {
    const weft::Schema schema = bench::save::make_schema();
    const weft::World saved = bench::save::make_world(count);
    weft::World loaded;
    std::string text;
    std::vector<std::byte> bytes;
    const auto save = [&] {
        if (json) text = weft::to_json(saved, schema);
        if (!json) bytes = weft::to_binary(saved, schema);
    };
    const auto load = [&] {
        (json ? weft::from_json(loaded, schema, text) : weft::from_binary(loaded, schema, bytes)).value();
    };
    // Of the first round alone, since later ones add what the allocator has kept.
    const double before = peak_bytes();
    save();
    load();
    const double peak = peak_bytes() - before;

    const auto free_the_save = [&] {
        std::string{}.swap(text);
        std::vector<std::byte>{}.swap(bytes);
    };
    const double saving = nanoseconds_for(free_the_save, save);
    const double loading = nanoseconds_for([&] { loaded = {}; }, load);
    const auto each = [&](double total) { return total / static_cast<double>(count); };
    std::printf("| %s | %zu | %.0f | %.0f | %.0f | %.0f |\n", json ? "JSON" : "binary", count, each(saving),
                each(loading), each(static_cast<double>(text.size() + bytes.size())), each(peak));
    return weft::hash(saved, schema) == weft::hash(loaded, schema);
}

}  // namespace

int main() {
    std::puts("Per entity of three 8-byte components. The peak includes the save and the loaded world.\n");
    std::puts(
        "| format | entities | save, ns | load, ns | file, bytes | peak, bytes |\n|---|---|---|---|---|---|");
    for (const bool json : {false, true}) {
        for (const std::size_t count : {100'000U, 1'000'000U}) {
            std::fflush(stdout);
            const pid_t child = fork();
            if (child == 0) return measure(json, count) ? 0 : 1;
            if (int status = 0; child < 0 || waitpid(child, &status, 0) < 0 || status != 0) {
                std::fputs("That case failed, or its loaded world differs from the saved one.\n", stderr);
                return 1;
            }
        }
    }
}
