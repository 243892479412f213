// Looks into binary saves without the game's code, which is possible because they describe their own types.
// The work is done behind the save module's seam, and this file is the command line.

#include <algorithm>
#include <iomanip>
#include <iostream>
#include <limits>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <weft/save.hpp>
#include <weft/save/detail/examine.hpp>

namespace {

using namespace weft::detail::saving;

constexpr std::string_view usage = R"(usage: weft-save [--trust] COMMAND

  print FILE        writes a binary save as JSON, which the game can load too
  verify FILE...    checks each save, and shows its size and hash
  diff FILE FILE    lists where two saves differ, up to 100 places

  --trust           lifts the limits on size, memory and entities

Exit status: 0 if all is well, 1 if the saves differ, 2 if one cannot be read.
)";

enum Status { fine = 0, different = 1, trouble = 2 };

/// Gives null, having said why, if the file is not a sound save.
std::shared_ptr<const Document> open_save(const std::string& path, const weft::LoadLimits& limits) {
    const auto save = examine_file(path, limits);
    if (save) return *save;
    std::cerr << "weft-save: " << save.error().message << '\n';
    return nullptr;
}

Status print(const std::string& path, const weft::LoadLimits& limits) {
    const auto save = open_save(path, limits);
    if (!save) return trouble;
    print_json(*save, [](std::string_view piece) { std::cout << piece; });
    return fine;
}

Status verify(const std::string& path, const weft::LoadLimits& limits) {
    const auto save = open_save(path, limits);
    if (!save) return trouble;
    const auto [entities, types, step, hash] = summarise(*save);
    std::cout << path << ": ok, " << entities << " entities, " << types << " types, step " << step
              << ", hash " << std::hex << std::setw(16) << std::setfill('0') << hash << std::dec << '\n';
    return fine;
}

Status diff(const std::string& left_path, const std::string& right_path, const weft::LoadLimits& limits) {
    const auto left = open_save(left_path, limits);
    const auto right = open_save(right_path, limits);
    if (!left || !right) return trouble;
    constexpr std::size_t most = 100;
    const std::vector<weft::Difference> found = diff_saves(*left, *right, most + 1);
    for (std::size_t i = 0; i < found.size(); ++i)
        std::cout << (i < most ? to_string(found[i]) : "and more") << '\n';
    return found.empty() ? fine : different;
}

Status run(std::vector<std::string> words) {
    weft::LoadLimits limits;
    if (std::erase(words, "--trust") != 0) {
        limits.max_bytes = limits.max_memory = limits.max_entities = std::numeric_limits<std::size_t>::max();
    }
    if (std::ranges::count(words, "--help") + std::ranges::count(words, "-h") != 0) {
        std::cout << usage;
        return fine;
    }
    if (words.size() == 2 && words[0] == "print") return print(words[1], limits);
    if (words.size() == 3 && words[0] == "diff") return diff(words[1], words[2], limits);
    if (words.size() < 2 || words[0] != "verify") {
        std::cerr << usage;
        return trouble;
    }
    Status worst = fine;
    for (std::size_t i = 1; i < words.size(); ++i) worst = std::max(worst, verify(words[i], limits));
    return worst;
}

}  // namespace

int main(int count, char** arguments) {
    const Status status = run({arguments + 1, arguments + count});
    if (std::cout.flush()) return status;
    std::cerr << "weft-save: the output could not be written.\n";
    return trouble;
}
