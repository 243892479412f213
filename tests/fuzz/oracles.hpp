#pragma once

// What must hold after any read, whatever the bytes were. Each check throws `std::logic_error`.

#include <cstdint>
#include <string>
#include <string_view>

#include <weft/save.hpp>

namespace fuzz {

/// Small enough that a fuzzer reaches each one, and that no input is slow.
inline constexpr weft::LoadLimits limits{
    .max_memory = std::size_t{1} << 22U, .max_depth = 24, .max_entities = 4096, .max_prefab_entities = 200};

void require(bool kept, std::string_view promise, std::string_view detail = {});
void require(const weft::Result<>& result, std::string_view promise);

/// An error is one line of UTF-8.
void require_readable(const weft::Error& error);

/// The world is valid. Returns its hash.
std::uint64_t require_valid(const weft::World& world, const weft::Schema& schema);

/// Saves the world and loads it into a new one, which must have the same hash.
weft::World reloaded(const weft::World& world, const weft::Schema& schema, bool as_json);

std::string save_of(const weft::World& world, const weft::Schema& schema, bool as_json);

}  // namespace fuzz
