// Joins the target that WEFT_FUZZ_TARGET names to libFuzzer, and adds two options:
//   --seeds=FOLDER    writes the target's seeds there first
//   --cpu-seconds=N   stops after that much processor time. libFuzzer's own limit is on the clock

#include <algorithm>
#include <csignal>
#include <cstdint>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <limits>
#include <span>

#include "mutate_json.hpp"
#include "target.hpp"

namespace {

double cpu_seconds = std::numeric_limits<double>::infinity();

void write_seeds(const std::filesystem::path& folder) {
    int number = 0;
    for (const std::string& seed : fuzz::WEFT_FUZZ_TARGET.seeds())
        std::ofstream{folder / std::string{"seed-"}.append(std::to_string(++number)), std::ios::binary}
            << seed;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter): libFuzzer's signatures.
extern "C" {

std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

int LLVMFuzzerInitialize(int* count, char*** arguments) {
    for (const std::string_view argument : std::span{*arguments, static_cast<std::size_t>(*count)}) {
        const std::string value{argument.substr(argument.find('=') + 1)};
        if (argument.starts_with("--seeds=")) write_seeds(value);
        if (argument.starts_with("--cpu-seconds=")) cpu_seconds = std::stod(value);
    }
    return 0;
}

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    fuzz::WEFT_FUZZ_TARGET.run({reinterpret_cast<const char*>(data), size});
    return 0;
}

std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t most, unsigned seed) {
    // libFuzzer takes this signal as a request to print its totals and stop.
    if (static_cast<double>(std::clock()) > cpu_seconds * CLOCKS_PER_SEC) std::raise(SIGUSR1);
    if (size != 0 && data[0] == '{' && seed % 3 != 0) {
        const std::string text = fuzz::mutate_json({reinterpret_cast<const char*>(data), size}, seed);
        if (text.size() <= most) return static_cast<std::size_t>(std::ranges::copy(text, data).out - data);
    }
    // A binary save is full of lengths, so most changes to its size only break it.
    const bool keep_size = size != 0 && data[0] == 0x89 && seed % 3 != 0;
    return LLVMFuzzerMutate(data, size, keep_size ? std::min(size, most) : most);
}
}
// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)
