// Checks names, and words the messages about them. A suggestion for a misspelt name is the known one that
// takes the fewest edits to reach, ignoring case and separators.

#include <weft/save/io/private/text.hpp>

#include <algorithm>
#include <utility>

#include <weft/base/detail/text.hpp>
#include <weft/base/error.hpp>

namespace weft::detail::saving {
namespace {

bool is_control(char letter) {
    return static_cast<unsigned char>(letter) < 0x20 || letter == 0x7F;
}

/// Counts the letters to insert, delete, replace or swap with a neighbour.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> older(b.size() + 1);
    std::vector<std::size_t> last(b.size() + 1);
    std::vector<std::size_t> row(b.size() + 1);
    for (std::size_t j = 0; j <= b.size(); ++j) row[j] = j;
    for (std::size_t i = 1; i <= a.size(); ++i) {
        std::swap(older, last);
        std::swap(last, row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                row[j] = std::min(row[j], older[j - 2] + 1);
            }
        }
    }
    return row.back();
}

}  // namespace

bool is_utf8(std::string_view text) {
    while (!text.empty()) {
        const std::size_t length = character_size(text);
        if (length == 0) return false;
        text.remove_prefix(length);
    }
    return true;
}

bool is_name(std::string_view text) {
    return !text.empty() && text.size() <= longest_name && is_utf8(text) &&
           std::none_of(text.begin(), text.end(), is_control);
}

std::string excerpt(std::string_view text, std::size_t most) {
    std::string shown;
    while (!text.empty() && shown.size() < most) {
        const std::size_t length = character_size(text);
        shown += length == 0 || is_control(text.front()) ? "?" : text.substr(0, length);
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return text.empty() ? shown : shown + "...";
}

std::string in_quotes(std::string_view text) {
    return join({"\"", excerpt(text), "\""});
}

std::string folded(std::string_view name) {
    std::string letters;
    for (const char letter : name.substr(0, longest_name)) {
        if (letter == '_' || letter == '-' || letter == ' ') continue;
        letters += letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    }
    return letters;
}

std::string suggest(std::string_view name, const std::vector<std::string_view>& known) {
    if (known.empty()) return "There are none here.";
    const std::string wanted = folded(name);
    std::vector<std::pair<std::size_t, std::string_view>> ranked;
    ranked.reserve(known.size());
    for (const std::string_view candidate : known) {
        // A module's prefix is easy to forget: "name" is one step from "weft.name".
        const std::string letters = folded(candidate);
        const bool lacks_prefix = letters.ends_with("." + wanted);
        ranked.emplace_back(lacks_prefix ? 1 : edit_distance(wanted, letters), candidate);
    }
    std::sort(ranked.begin(), ranked.end());
    if (ranked.front().first <= (wanted.size() + 1) / 3) {
        return join({"Did you mean ", in_quotes(ranked.front().second), "?"});
    }
    constexpr std::size_t most = 8;
    std::string list = ranked.size() > most ? "The nearest known names are " : "The known names are ";
    for (std::size_t i = 0; i < std::min(most, ranked.size()); ++i) {
        list += join({i == 0 ? "" : ", ", in_quotes(ranked[i].second)});
    }
    return list + ".";
}

std::string over_limit(std::string_view what, std::string_view limit, std::size_t value) {
    return join({what, " than LoadLimits::", limit, " allows (", std::to_string(value),
                 "). Raise the limit if you trust the file."});
}

std::string from_source(std::string_view source, std::string_view message) {
    return join({source, source.empty() ? "" : ": ", message});
}

}  // namespace weft::detail::saving
