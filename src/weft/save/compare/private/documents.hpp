#pragma once

// Hashes and diffs of documents. The public calls make their documents from worlds, while the replay check
// and weft-save read theirs from binary saves.

#include <cstddef>
#include <cstdint>
#include <vector>

#include <weft/save/compare/compare.hpp>
#include <weft/save/document/private/document.hpp>

namespace weft::detail::saving {

/// Equals `weft::hash` of the world that the document was made from.
[[nodiscard]] std::uint64_t hash_whole(const Document& document);

/// The first `most` differences, as `weft::diff` finds them.
[[nodiscard]] std::vector<Difference> compare(const Document& left, const Document& right, std::size_t most);

}  // namespace weft::detail::saving
