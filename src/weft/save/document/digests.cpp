// The forms of each digest stand side by side here, and share all but the walk over their input.

#include <weft/save/document/private/digests.hpp>

#include <algorithm>
#include <array>

#include <xxhash.h>

namespace weft::detail::saving {

std::uint64_t checksum(Bytes bytes) {
    return XXH3_64bits(bytes.data(), bytes.size());
}

namespace {

std::uint64_t digest_of_pair(std::uint64_t first, std::uint64_t second) {
    std::array<std::byte, 16> bytes{};
    for (std::size_t at = 0; at < 8; ++at) {
        bytes[at] = static_cast<std::byte>(first >> (8 * at));
        bytes[8 + at] = static_cast<std::byte>(second >> (8 * at));
    }
    return checksum(bytes);
}

std::uint64_t digest_of_rows(Bytes values, Bytes marks) {
    return marks.empty() ? checksum(values) : digest_of_pair(checksum(values), checksum(marks));
}

template <class DigestOf>
std::uint64_t fold(std::size_t rows, DigestOf digest_of_block) {
    std::uint64_t folded = 0;
    for (std::size_t first = 0; first < rows; first += block_rows)
        folded = digest_of_pair(folded, digest_of_block(first, std::min(rows - first, block_rows)));
    return folded;
}

template <class DigestOf>
std::uint64_t fold(const Blocks& blocks, DigestOf digest_of_block) {
    return blocks.digest.get([&] {
        return fold(blocks.rows, [&](std::size_t first, std::size_t) {
            const Block& block = *blocks.list[first / block_rows];
            return block.digest.get([&] { return digest_of_block(block); });
        });
    });
}

// Splits off the bytes that `pass_over` reads.
template <class PassOver>
Bytes take(ByteReader& in, PassOver pass_over) {
    const Bytes before = in.rest();
    pass_over();
    return before.first(before.size() - in.rest().size());
}

}  // namespace

void encode_marks(const ColumnArrays& rows, Blob& marks) {
    ByteWriter out = marks.append();
    for (std::size_t row = 0; row < rows.added.size(); ++row) {
        out.count(counter_of(rows.added.as<const Tick>()[row]));
        out.count(counter_of(rows.changed.as<const Tick>()[row]));
    }
}

std::uint64_t digest_of_entities(const Handles& entities) {
    return fold(entities.size(), [&](std::size_t first, std::size_t count) {
        return checksum(entities.bytes().subspan(first * handle_size, count * handle_size));
    });
}

std::uint64_t digest_of_entities(const Blocks& entities) {
    return fold(entities, [](const Block& block) {
        Handles handles;
        handles.borrow_handles(block.values.data(), block.values.size());
        return checksum(handles.bytes());
    });
}

std::uint64_t digest_of_column(const SavedValues& column) {
    const bool is_empty = column.type->layout->is_empty();
    ByteReader values{is_empty ? Bytes{} : column.values.bytes()};
    ByteReader marks{column.marks.bytes()};
    return fold(column.count, [&](std::size_t first, std::size_t count) {
        // The last block takes what is left, so a column of one block is never walked.
        if (first + count == column.count) return digest_of_rows(values.rest(), marks.rest());
        const Bytes its_values = take(values, [&] {
            if (!is_empty) column.type->layout->skip(values, count, ~std::size_t{0});
        });
        return digest_of_rows(its_values, take(marks, [&] {
                                  for (std::size_t left = marks.rest().empty() ? 0 : 2 * count; left != 0;
                                       --left)
                                      marks.count();
                              }));
    });
}

std::uint64_t digest_of_column(const FlatColumn& column, const Codec& codec) {
    SavedValues encoded;
    const auto digest_of_block = [&](const ColumnArrays& rows) {
        encoded.values.clear();
        encoded.marks.clear();
        if (!codec.layout().is_empty()) codec.encode(rows.values, encoded.values);
        encode_marks(rows, encoded.marks);
        return digest_of_rows(encoded.values.bytes(), encoded.marks.bytes());
    };
    if (column.blocks != nullptr) return fold(*column.blocks, digest_of_block);
    ColumnArrays block;
    return fold(column.values.size(), [&](std::size_t first, std::size_t count) {
        block.values.borrow(*column.values.type(), column.values.at(first), count);
        if (!column.added.empty()) {
            block.added.borrow(*column.added.type(), column.added.at(first), count);
            block.changed.borrow(*column.changed.type(), column.changed.at(first), count);
        }
        return digest_of_block(block);
    });
}

std::uint64_t digest_of_vacancies(const Document& document) {
    std::uint64_t sum = 0;
    std::uint32_t next = none;
    for (std::size_t index = document.free.size(); index-- > 0; next = slot_of(document.free[index]))
        sum += digest_of_pair(document.free[index].bits(), next);
    for (const std::uint32_t slot : document.retired) sum += digest_of_pair(slot, none);
    return digest_of_pair(sum, next);
}

std::uint64_t digest_of_vacancies(const Blocks& slots, std::uint32_t first_free) {
    const auto sum_of_block = [](std::uint32_t index, const Block& block) {
        std::uint64_t sum = 0;
        for (const Slot& slot : block.values.as<const Slot>()) {
            if (slot.rank == 0) sum += digest_of_pair(make_entity(index, slot.generation).bits(), slot.row);
            ++index;
        }
        return sum;
    };
    const std::uint64_t total = slots.digest.get([&] {
        std::uint64_t sum = 0;
        for (std::size_t index = 0; index < slots.list.size(); ++index) {
            const Block& block = *slots.list[index];
            sum += block.digest.get(
                [&] { return sum_of_block(static_cast<std::uint32_t>(index * block_rows), block); });
        }
        return sum;
    });
    return digest_of_pair(total, first_free);
}

std::uint64_t digest_of_switches(const Handles& off) {
    std::uint64_t sum = 0;
    for (std::size_t index = 0; index < off.size(); ++index) sum += digest_of_pair(off[index].bits(), 0);
    return sum;
}

std::uint64_t digest_of_switches(const Blocks& column) {
    return column.off_digest.get([&] {
        std::uint64_t sum = 0;
        for (const std::shared_ptr<Block>& block : column.list) {
            sum += block->off_digest.get([&] {
                Handles off;
                off.borrow_handles(block->off.data(), block->off.size());
                return digest_of_switches(off);
            });
        }
        return sum;
    });
}

}  // namespace weft::detail::saving
