// Looks into binary saves, which describe themselves, without the game's code.

#include <algorithm>
#include <iomanip>
#include <iostream>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <weft/save.hpp>
#include <weft/save/io/private/files.hpp>

#include "examine.hpp"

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

/// A document and the bytes that it points into.
class Save {
public:
    /// Tests false, having said why, if the file is not a sound save.
    Save(const std::string& path, const weft::LoadLimits& limits) {
        const weft::Result<> read =
            parse_file(path, {.limits = limits},
                       [&](std::string_view content, const weft::LoadOptions& options) -> weft::Result<> {
                           content_ = content;
                           weft::Result<Document> document = examine(bytes_of(content_), options);
                           if (!document) return document.error();
                           document_ = std::move(*document);
                           return {};
                       });
        if (!read) std::cerr << "weft-save: " << read.error().message << '\n';
    }
    Save(const Save&) = delete;
    Save& operator=(const Save&) = delete;
    ~Save() = default;

    explicit operator bool() const { return document_.has_value(); }
    const Document& operator*() const { return *document_; }

private:
    std::string content_;
    std::optional<Document> document_;
};

Status print(const std::string& path, const weft::LoadLimits& limits) {
    const Save save{path, limits};
    if (!save) return trouble;
    // The text repeats each field's name for every value, so it can be far larger than the save.
    JsonPrinter json;
    json.drain = [](std::string_view piece) { std::cout << piece; };
    emit(*save, json);
    std::cout << json.text << '\n';
    return fine;
}

Status verify(const std::string& path, const weft::LoadLimits& limits) {
    const Save save{path, limits};
    if (!save) return trouble;
    std::size_t entities = 0;
    for (const SavedTable& table : (*save).tables) entities += table.entities.size();
    std::cout << path << ": ok, " << entities << " entities, " << (*save).types.size() << " types, step "
              << (*save).time.fixed.tick << ", hash " << std::hex << std::setw(16) << std::setfill('0')
              << hash_whole(*save) << std::dec << '\n';
    return fine;
}

Status diff(const std::string& left_path, const std::string& right_path, const weft::LoadLimits& limits) {
    const Save left{left_path, limits};
    const Save right{right_path, limits};
    if (!left || !right) return trouble;
    constexpr std::size_t most = 100;
    const std::vector<weft::Difference> found = compare(*left, *right, most + 1);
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
