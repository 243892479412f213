#pragma once

// The JSON format, as docs/save-formats.md specifies it. Writing goes through a sink, so that a diff can show
// any part of a document just as a save would spell it.

#include <string>
#include <string_view>

#include <weft/save/document/private/document.hpp>
#include <weft/save/load/private/load_context.hpp>

namespace weft::detail::saving {

/// Takes its turn among the kinds of state for the section "entities", which mixes three of them: it lists
/// each living entity with its components from both tables and sparse sets.
struct EntitySection {};

/// These sections have no key of their own, since they add to "links" and "entities". They are only named
/// among the required ones, so that a release that does not know them refuses the save.
inline constexpr std::string_view target_order_section = "target_order";
inline constexpr std::string_view link_data_section = "link_data";
inline constexpr std::string_view switches_section = "switches";

[[nodiscard]] std::string write_json(const Document& document);

void emit(const Document& document, Sink& sink);
void emit(const SavedTime& time, Sink& sink);
/// Emits a resource or a `Local` as its one value, and events as an array.
void emit(const SavedValues& values, Sink& sink);
void emit(const Handles& handles, Sink& sink);
void emit(const SavedSystem& system, Sink& sink);

/// Replaces the world's state with the save's. On failure it returns false, and the context knows why.
bool load_json(World& world, std::string_view text, LoadContext& context);

}  // namespace weft::detail::saving
