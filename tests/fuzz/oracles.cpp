#include "oracles.hpp"

#include <stdexcept>

#include <support/validator.hpp>
#include <weft/save/io/private/bytes.hpp>
#include <weft/save/io/private/text.hpp>

namespace fuzz {

using namespace weft::detail::saving;

void require(bool kept, std::string_view promise, std::string_view detail) {
    if (!kept) throw std::logic_error{weft::detail::join({"Broken promise: ", promise, ". ", detail})};
}

void require(const weft::Result<>& result, std::string_view promise) {
    if (!result) require(false, promise, result.error().message);
}

void require_readable(const weft::Error& error) {
    const std::string& text = error.message;
    require(!text.empty() && is_utf8(text) && text.find('\n') == std::string::npos,
            "an error is one line of UTF-8", text);
}

std::uint64_t require_valid(const weft::World& world, const weft::Schema& schema) {
    support::require_intact(world);
    return weft::hash(world, schema);
}

weft::World reloaded(const weft::World& world, const weft::Schema& schema, bool as_json) {
    const std::string save = save_of(world, schema, as_json);
    weft::World copy;
    require(as_json ? weft::from_json(copy, schema, save) : weft::from_binary(copy, schema, bytes_of(save)),
            "a save loads");
    if (require_valid(copy, schema) != require_valid(world, schema)) {
        require(false, "a save loads as the same world", to_string(weft::diff(world, copy, schema).at(0)));
    }
    return copy;
}

std::string save_of(const weft::World& world, const weft::Schema& schema, bool as_json) {
    return as_json ? weft::to_json(world, schema) : std::string{text_of(weft::to_binary(world, schema))};
}

}  // namespace fuzz
