#pragma once

// From format 2 on, a binary save is a row of sections, each with a name, a size and a mark. A reader can so
// step over one that it does not know, and the mark says whether it may. Each kind of state has a section,
// which is left out when there is no such state, so a new kind keeps no older release from other saves.

#include <algorithm>
#include <cstddef>
#include <string_view>

#include <weft/save/io/private/bytes.hpp>
#include <weft/save/io/private/text.hpp>
#include <weft/seams/detail/state.hpp>

namespace weft::detail::saving {

// These names are part of the format.
// clang-format off
constexpr std::string_view section_name(state::Types) { return "types"; }
constexpr std::string_view section_name(state::Clocks) { return "time"; }
constexpr std::string_view section_name(state::Slots) { return "slots"; }
constexpr std::string_view section_name(state::Tables) { return "tables"; }
constexpr std::string_view section_name(state::Sets) { return "sparse"; }
constexpr std::string_view section_name(state::Links) { return "links"; }
constexpr std::string_view section_name(state::Removals) { return "removals"; }
constexpr std::string_view section_name(state::Resources) { return "resources"; }
constexpr std::string_view section_name(state::Events) { return "events"; }
constexpr std::string_view section_name(state::Systems) { return "systems"; }
constexpr std::string_view section_name(state::TargetOrders) { return "target_order"; }
constexpr std::string_view section_name(state::LinkValues) { return "link_data"; }
constexpr std::string_view section_name(state::Switches) { return "switches"; }
// clang-format on

/// The bytes that give the size of a section's content, and come last before it.
inline constexpr std::size_t section_size_bytes = 8;

struct Section {
    std::string_view name;
    bool required = true;
    Bytes content;
};

/// Writes all that comes before a section's content, with a size of zero for the caller to overwrite.
inline void start_section(ByteWriter& out, std::string_view name, bool required) {
    out.text(name);
    out.count(required ? 1 : 0);
    out.number(0, section_size_bytes);
}

/// Reads the next section, or makes the reader fail.
inline Section read_section(ByteReader& in) {
    const Section section{in.text(), in.count_up_to(1) == 1, in.raw(in.number(section_size_bytes))};
    in.require(is_name(section.name));
    return section;
}

/// Whether the content of a kind's section is nothing but empty lists, each of which is a count of zero.
inline bool holds_nothing(Bytes content) {
    return std::ranges::all_of(content, [](std::byte byte) { return byte == std::byte{}; });
}

}  // namespace weft::detail::saving
