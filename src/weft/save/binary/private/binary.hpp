#pragma once

// The binary format, as docs/save-formats.md specifies it. A save is a header, a section for each kind of
// state in the order of `StateKinds`, and a checksum. It is parsed into a document first, which needs no
// schema, and loaded from that.

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include <weft/save/document/private/digests.hpp>
#include <weft/save/document/private/document.hpp>
#include <weft/save/io/private/budget.hpp>
#include <weft/save/load/private/load_context.hpp>

namespace weft::detail::saving {

// As in PNG, a transfer as text would change these bytes, and so is noticed at once.
inline constexpr std::string_view magic = "\x89WEFT\r\n\x1A";
inline constexpr std::string_view parcel_magic = "\x89WEFP\r\n\x1A";
static_assert(parcel_magic.size() == magic.size());
inline constexpr std::size_t header_size = magic.size() + 4 + 8;
inline constexpr std::size_t checksum_size = 8;

/// What a binary file is. A parcel has the form of a save, with its own magic and fewer sections.
enum class FileKind : std::uint8_t { save, parcel };

constexpr std::string_view magic_of(FileKind file) {
    return file == FileKind::save ? magic : parcel_magic;
}

/// Whether such a file may have the section for a kind of state.
template <class Kind>
constexpr bool may_hold(FileKind file, Kind /*kind*/) {
    return file == FileKind::save || OneOf<Kind, state::Types, state::Tables, state::Switches>;
}

[[nodiscard]] bool looks_binary(Bytes bytes);
[[nodiscard]] std::vector<std::byte> write_binary(const Document& document, FileKind file = FileKind::save);
/// Checks the checksum and the shape of everything, but not whether handles agree with each other.
Result<Document> read_binary(Bytes bytes, const LoadLimits& limits, Budget& budget,
                             FileKind file = FileKind::save);

/// Replaces the world's state with the save's. On failure it returns false, and the context knows why.
bool load_binary(World& world, Bytes bytes, LoadContext& context);
/// Decodes a document's tables as a load would, but leaves them as they are, whatever their types' storage.
/// It gives their switches too, each of which is that of a switchable component in those tables.
bool decode_tables(const Document& document, LoadContext& context, FlatState& to);

}  // namespace weft::detail::saving
