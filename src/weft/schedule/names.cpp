// Reads a function's name out of the signature that the compiler spells, and numbers the systems that ask for
// the same name. It also works out the names that Weft 1.0 gave to lambdas, so that their saved state is
// still found.

#include <weft/schedule/private/names.hpp>

#include <algorithm>

#include <weft/base/error.hpp>
#include <weft/storage/memory/detail/memory.hpp>

namespace weft::detail {
namespace {

bool is_word(char letter) {
    return letter == '_' || static_cast<unsigned char>(letter) >= 0x80 || (letter >= '0' && letter <= '9') ||
           (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
}

bool is_keyword(std::string_view word) {
    return word == "operator" || word == "const" || word == "volatile" || word == "mutable";
}

/// What stands outside all brackets in the spelling of a template argument.
struct Outline {
    /// The last word.
    std::string_view last;
    /// The last word but for "operator" and the qualifiers of a function.
    std::string_view last_scope;
    /// The word after the last "::" and before any value in braces. A lambda has none.
    std::string_view own;
    /// Whether a function's parameters come before a "::".
    bool in_function = false;
};

// g++ and clang: "... [with auto Function = game::move<3>]". MSVC: "... add<void game::move(...)>(...)".
Outline outline(std::string_view signature) {
    constexpr std::string_view marker = "Function = ";
    const std::size_t marked = signature.find(marker);
    const std::size_t start =
        marked != std::string_view::npos ? marked + marker.size() : signature.find('<') + 1;
    Outline found;
    bool has_parameters = false;
    bool in_value = false;
    int depth = 0;
    for (std::size_t at = start; at < signature.size() && depth >= 0;) {
        std::size_t end = at;
        while (end < signature.size() && is_word(signature[end])) ++end;
        if (end != at) {
            if (depth == 0) found.last = signature.substr(at, end - at);
            if (depth == 0 && !is_keyword(found.last)) found.last_scope = found.last;
            if (depth == 0 && !in_value) found.own = found.last;
            at = end;
            continue;
        }
        const char letter = signature[at++];
        if (depth == 0 && letter == ';') break;
        if (depth == 0 && !in_value) {
            has_parameters = has_parameters || letter == '(' || signature.substr(at).starts_with("lambda(");
            in_value = letter == '{' && !found.own.empty();
            if (letter == ':') found = {found.last, found.last_scope, {}, has_parameters};
        }
        if (std::string_view{"<({["}.find(letter) != std::string_view::npos) ++depth;
        if (std::string_view{">)}]"}.find(letter) != std::string_view::npos) --depth;
    }
    return found;
}

}  // namespace

GivenName name_in_signature(std::string_view signature, std::string_view scope) {
    const Outline found = outline(signature);
    const auto mentions = [&](std::string_view text) {
        return signature.find(text) != std::string_view::npos;
    };
    GivenName name{std::string{found.last}};
    std::string& gcc = name.spellings[gcc_spelling];
    std::string& clang = name.spellings[clang_spelling];
    if (found.own == "_FUN" || found.own == "__invoke") {
        // The function that a lambda converts to.
        gcc = "_FUN";
        clang = "__invoke";
    } else if (found.own == "struct" || found.own == "class" || (found.last.empty() && !scope.empty())) {
        // clang shows no scope for an unnamed class, nor for a lambda in a function.
        gcc = outline(scope).last_scope;
    } else if (!found.own.empty()) {
        gcc = clang = found.own;
    } else if (mentions("<unnamed struct>") || mentions("<unnamed class>")) {
        gcc = found.last_scope;
        clang = mentions("<unnamed struct>") ? "struct" : "class";
    } else if (found.in_function && scope.empty()) {
        gcc = found.last_scope;
        clang.clear();
    }
    return name;
}

bool Namer::is_taken(const std::string& name, std::size_t serial) const {
    const auto retired = retired_names_.find(name);
    return taken_.contains(name) || (retired != retired_names_.end() && retired->second < serial);
}

std::string Namer::next(const std::string& base, std::size_t serial) {
    std::size_t ordinal = ++counts_[base];
    if (const auto retired = retired_.find(base); retired != retired_.end()) {
        const std::vector<std::size_t>& serials = retired->second;
        ordinal += static_cast<std::size_t>(std::ranges::lower_bound(serials, serial) - serials.begin());
    }
    for (;; ++ordinal) {
        std::string name = ordinal == 1 ? base : join({base, "#", std::to_string(ordinal)});
        if (!is_taken(name, serial)) return *taken_.insert(std::move(name)).first;
    }
}

void Namer::restart() noexcept {
    counts_.clear();
    taken_.clear();
}

void Namer::release(const std::string& base, const std::string& name) noexcept {
    const auto count = counts_.find(base);
    if (--count->second == 0) counts_.erase(count);
    taken_.erase(name);
}

void Namer::prepare_to_retire(const std::string& given, const std::string& name, std::size_t serial) {
    if (may_clash) retired_names_.emplace(name, serial);
    if (given.empty()) return;
    std::vector<std::size_t>& serials = retired_[given];
    if (serials.size() == serials.capacity()) serials.reserve(grown(serials.capacity(), serials.size() + 1));
}

void Namer::retire(const std::string& given, std::size_t serial) noexcept {
    if (given.empty()) return;
    std::vector<std::size_t>& serials = retired_.find(given)->second;
    serials.insert(std::ranges::lower_bound(serials, serial), serial);
}

}  // namespace weft::detail
