// Cuts a parallel pass into pieces, whose size follows from the number of rows alone. Each task makes the
// same cuts for itself and runs only its own share, so the tasks need no list and no lock.

#include <weft/query/detail/pieces.hpp>

#include <algorithm>
#include <bit>

namespace weft::detail {
namespace {

constexpr std::size_t most_rows = 4096;

// A pass over a few costly rows still spreads over the threads, and one over many cheap rows spends next to
// nothing on calls. A power of two keeps the pieces of a table aligned, and leaves them without tails.
std::size_t rows_per_piece(std::size_t rows) {
    constexpr std::size_t fewest_pieces = 16;
    return std::clamp<std::size_t>(std::bit_floor(rows / fewest_pieces), 1, most_rows);
}

std::size_t pieces_for(std::size_t rows) {
    return rows == 0 ? 1 : (rows - 1) / rows_per_piece(rows) + 1;
}

// As `run_share`, for a query that is narrowed to a target's sources.
void run_share_of_sources(const Storage& storage, Piece piece, Share share, void* context, PieceWork work) {
    const Stretch sources = sources_in(storage, piece);
    const LinkStore* links = storage.links.find(*piece.link);
    const std::uint64_t rows = sources.count;
    const std::uint64_t size = rows_per_piece(sources.count);
    piece.rows.first = sources.first;
    for (std::uint64_t start = 0; start < rows * (share.index + 1) / share.parts; start += size) {
        piece.rows.count = static_cast<std::uint32_t>(std::min(size, rows - start));
        if (start >= rows * share.index / share.parts)
            work(context, &piece, static_cast<std::size_t>(start / size));
        for (std::uint32_t i = 0; i < piece.rows.count; ++i)
            piece.rows.first = links->next_source(piece.rows.first);
    }
}

}  // namespace

std::size_t most_pieces(Matches& matches) {
    return pieces_for(matches.candidates());
}

bool can_join(const Matches& matches) {
    return matches.takes_whole_tables() &&
           std::ranges::none_of(matches.terms(), [](const Term& term) { return term.type->traits.sparse; });
}

/// Cuts a pass into pieces, and runs those of one share.
class Cutter {
public:
    Cutter(const Matches& matches, std::uint64_t rows, Share share, Joining joining, void* context,
           PieceWork work)
        : matches_(matches),
          joins_(joining == Joining::allowed && can_join(matches)),
          size_(rows_per_piece(static_cast<std::size_t>(rows))),
          first_(rows * share.index / share.parts),
          end_(rows * (share.index + 1) / share.parts),
          context_(context),
          work_(work) {}

    /// The piece of a pass for some rows of the table with that rank. It has no rows if the table does not
    /// match.
    static Piece piece_of(const Matches& matches, std::uint32_t rank, Stretch rows, std::size_t longest_run) {
        if (!matches.has_rank(rank)) return {.rows = {0, 0}};
        const auto word = std::ranges::lower_bound(matches.words_, rank / 64, {}, &Matches::Word::index);
        return {nullptr, static_cast<std::size_t>(word - matches.words_.begin()),
                std::uint64_t{1} << (rank % 64), rows, static_cast<std::uint32_t>(longest_run)};
    }

    void run() {
        if (const Store* driver = matches_.choose_driver()) {
            add({.driver = driver}, driver->set.size);
        } else {
            add_tables();
        }
        if (piece_.rows.count != 0) finish_piece();
    }

private:
    void add_tables() {
        const Tables& tables = matches_.storage.tables;
        for (std::size_t at = 0; at < matches_.words_.size() && start_ < end_; ++at) {
            const Matches::Word& word = matches_.words_[at];
            for (std::uint64_t bits = word.bits & tables.occupied()[word.index]; bits != 0;
                 bits &= bits - 1) {
                const auto rank = word.index * 64 + static_cast<std::uint32_t>(std::countr_zero(bits));
                const Piece table{.word = at, .bits = bits};
                joins_ ? join(table, tables.ranked(rank).size) : add(table, tables.ranked(rank).size);
            }
        }
    }

    // A table is cut only at multiples of the size, and a piece takes in further tables until it is full.
    void add(const Piece& source, std::uint64_t rows) {
        for (std::uint64_t row = 0; row < rows && start_ < end_; row += size_) {
            if (piece_.rows.count == 0) {
                piece_ = source;
                piece_.rows = {static_cast<std::uint32_t>(row), 0};
            }
            piece_.rows.count += static_cast<std::uint32_t>(std::min(size_, rows - row));
            if (piece_.rows.count >= size_) finish_piece();
        }
    }

    // Takes all that the share has of a table at once. The cursor then makes the cuts that `add` would.
    void join(const Piece& table, std::uint64_t rows) {
        const auto next_cut = [&](std::uint64_t in_pass) {
            const std::uint64_t row = in_pass - std::min(in_pass, start_);
            return static_cast<std::uint32_t>(std::min(rows, (row + size_ - 1) & ~(size_ - 1)));
        };
        if (piece_.rows.count == 0) {
            piece_ = {
                nullptr, table.word, table.bits, {next_cut(first_), 0}, static_cast<std::uint32_t>(size_)};
        }
        piece_.rows.count += next_cut(end_) - next_cut(first_);
        start_ += rows;
    }

    void finish_piece() {
        if (start_ >= first_) work_(context_, &piece_, number_);
        start_ += std::exchange(piece_.rows.count, 0);
        ++number_;
    }

    const Matches& matches_;
    bool joins_;
    std::uint64_t size_;
    /// The share takes the pieces that start between these two, counted in rows of the whole pass.
    std::uint64_t first_;
    std::uint64_t end_;
    void* context_;
    PieceWork work_;

    /// The piece that is being filled, where it starts, and how many came before it.
    Piece piece_{.rows = {0, 0}};
    std::uint64_t start_ = 0;
    std::size_t number_ = 0;
};

void run_share(Matches& matches, Share share, Joining joining, void* context, PieceWork work) {
    const std::size_t rows = matches.candidates();
    // A system that lacks a resource must fail, whether or not it has rows.
    if (rows == 0) return work(context, nullptr, 0);
    Cutter{matches, rows, share, joining, context, work}.run();
}

void run_interleaved(std::span<Matches* const> passes, Share share, void* context, PieceWork work) {
    Storage& storage = passes.front()->storage;
    Scratch<std::size_t> sizes{storage.scratch, passes.size()};
    for (Matches* pass : passes) sizes.push(rows_per_piece(pass->candidates()));
    // A system that lacks a resource must fail, whether or not it has rows.
    for (std::size_t position = 0; position < passes.size(); ++position) {
        if (passes[position]->candidates() == 0) work(context, nullptr, position);
    }
    const auto each_table = [&](auto visit) {
        for (const Table* table : storage.tables.by_rank()) {
            if (std::ranges::any_of(passes, [&](const Matches* pass) {
                    return Cutter::piece_of(*pass, table->rank, {}, 0).rows.count != 0;
                }))
                visit(*table);
        }
    };
    std::uint64_t rows = 0;
    each_table([&](const Table& table) { rows += table.size; });
    // Every size of piece divides a stretch, and the share takes the stretches that start in its part.
    std::uint64_t start = 0;
    each_table([&](const Table& table) {
        for (std::uint64_t row = 0; row < table.size; row += most_rows) {
            if (start + row < rows * share.index / share.parts ||
                start + row >= rows * (share.index + 1) / share.parts)
                continue;
            const Stretch stretch{
                static_cast<std::uint32_t>(row),
                static_cast<std::uint32_t>(std::min<std::uint64_t>(most_rows, table.size - row))};
            for (std::size_t position = 0; position < passes.size(); ++position) {
                const Piece piece = Cutter::piece_of(*passes[position], table.rank, stretch, sizes[position]);
                if (piece.rows.count != 0) work(context, &piece, position);
            }
        }
        start += table.size;
    });
}

void run_pieces(Matches& matches, Executor* executor, void* context, PieceWork work, const Piece* scope) {
    constexpr std::size_t shares_per_thread = 4;
    if (executor == nullptr) executor = matches.cache.executor;
    if (executor == nullptr) executor = &serial_executor();
    // Even a single share is a task, so that what it may do does not depend on the executor.
    const std::size_t threads = executor->thread_count();
    const auto pieces = [&] {
        return scope != nullptr ? pieces_for(sources_in(matches.storage, *scope).count)
                                : most_pieces(matches);
    };
    const std::size_t parts = threads <= 1 ? 1 : std::min(pieces(), threads * shares_per_thread);

    Scratch<FirstError> errors{matches.storage.scratch, parts};
    for (std::size_t i = 0; i < parts; ++i) errors.push({});
    auto task = [&](std::size_t index) {
        errors[index].attempt([&] {
            if (scope != nullptr)
                return run_share_of_sources(matches.storage, *scope, {index, parts}, context, work);
            run_share(matches, {index, parts}, Joining::allowed, context, work);
        });
    };
    matches.cache.run_threaded(*executor, parts, &task, [](void* erased, std::size_t index) {
        (*static_cast<decltype(task)*>(erased))(index);
    });
    for (FirstError& error : errors) error.rethrow();
}

}  // namespace weft::detail
