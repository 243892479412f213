#pragma once

// The digests from which a hash is made. An array is hashed a block of rows at a time, and a set of handles
// as a sum, so that an incremental world hashes only what was written. Each digest has two forms that give
// the same number: one reads a document's bytes, and the other reads the state itself, and leaves its results
// in any blocks that it has.
// docs/save-formats.md specifies them.

#include <cstdint>

#include <weft/save/document/private/document.hpp>

namespace weft::detail::saving {

/// XXH3-64 of the bytes.
[[nodiscard]] std::uint64_t checksum(Bytes bytes);

[[nodiscard]] std::uint64_t digest_of_entities(const Handles& entities);
[[nodiscard]] std::uint64_t digest_of_entities(const Blocks& entities);

[[nodiscard]] std::uint64_t digest_of_column(const SavedValues& column);
[[nodiscard]] std::uint64_t digest_of_column(const FlatColumn& column, const Codec& codec);

/// Of the slots that hold no entity, and of the order in which they will be used.
[[nodiscard]] std::uint64_t digest_of_vacancies(const Document& document);
[[nodiscard]] std::uint64_t digest_of_vacancies(const Blocks& slots, std::uint32_t first_free);

[[nodiscard]] std::uint64_t digest_of_switches(const Handles& off);
[[nodiscard]] std::uint64_t digest_of_switches(const Blocks& column);

/// Appends the rows' change marks, as `SavedValues::marks` has them.
void encode_marks(const ColumnArrays& rows, Blob& marks);

}  // namespace weft::detail::saving
