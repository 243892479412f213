// Follows the pieces of a value down its description, with a level for each array or object that is open. No
// value exists yet, so it reads descriptions alone and needs no view.

#include <weft/save/codec/private/forecast.hpp>

#include <algorithm>
#include <limits>

#include <weft/save/codec/private/layout.hpp>

namespace weft::detail::saving {

void Forecast::add(std::size_t count, std::size_t size) {
    constexpr std::size_t most = std::numeric_limits<std::size_t>::max();
    bytes_ = size != 0 && count > (most - bytes_) / size ? most : bytes_ + count * size;
}

const Description* Forecast::next_type() {
    if (levels_.empty()) return root_;
    Level& level = levels_.back();
    if (level.type == nullptr) return nullptr;
    if (level.is_pair) return level.size++ == 0 ? &level.type->key() : &level.type->element();
    add(1, element_cost(*level.type));
    if (level.has_pairs) return level.type;
    if (level.is_array && level.size < level.type->fields.size())
        return &level.type->fields[level.size++].type();
    return level.type->element != nullptr ? &level.type->element() : level.field;
}

void Forecast::open(Token token, bool /*spread*/) {
    const bool is_pair = !levels_.empty() && levels_.back().has_pairs;
    const Description* type = next_type();
    if (type != nullptr) type = &plain_form(*type);
    // Only an optional within an optional has an array of its own.
    if (type != nullptr && type->shape == Shape::optional &&
        plain_form(type->element()).shape != Shape::optional)
        type = &plain_form(type->element());
    const bool has_pairs = type != nullptr && type->shape == Shape::map && token == Token::array && !is_pair;
    levels_.push_back(
        {.type = type, .has_pairs = has_pairs, .is_pair = is_pair, .is_array = token == Token::array});
}

void Forecast::key(std::string_view name) {
    Level& level = levels_.back();
    if (level.type == nullptr || level.type->fields.empty()) return;
    if (const std::string* renamed = renames_ ? renames_(*level.type, name) : nullptr) name = *renamed;
    const auto field = std::ranges::find(level.type->fields, name, &Field::name);
    level.field = field != level.type->fields.end() ? &field->type() : nullptr;
}

}  // namespace weft::detail::saving
