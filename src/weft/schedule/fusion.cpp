// Chooses the systems to fuse, and takes them through the tables.

#include <weft/schedule/private/fusion.hpp>

#include <algorithm>
#include <array>

namespace weft::detail {

std::size_t count_fusible(std::span<const BoundSystem> systems) {
    std::size_t count = 0;
    // A `before` or `after` may stand for something that no parameter shows.
    while (count < std::min(systems.size(), most_fused) && systems[count].enabled &&
           systems[count].is_fusible() && (count == 0 || systems[count].planned.follows.empty()))
        ++count;
    if (count < 2) return 1;
    // A small world stays in the cache anyway, and in small tables the calls would cost more than they save.
    constexpr std::size_t fewest_rows = 32'768;
    constexpr std::size_t fewest_per_table = 512;
    const std::size_t rows = systems[0].rows().candidates();
    const std::size_t tables = systems[0].rows().storage.tables.by_rank().size();
    return rows >= fewest_rows && rows / tables >= fewest_per_table ? count : 1;
}

void run_fused(const ScheduleHost& host, std::span<const BoundSystem> systems, Share share,
               std::size_t& thrower) {
    std::array<Matches*, most_fused> passes{};
    std::ranges::transform(systems, passes.begin(), [](const BoundSystem& system) { return &system.rows(); });
    FirstError earliest;
    auto run_piece = [&](const Piece* piece, std::size_t position) {
        if (earliest && position >= thrower) return;
        FirstError error;
        error.attempt([&] { systems[position].run_piece(piece); });
        if (!error) return;
        thrower = position;
        earliest = std::move(error);
    };
    auto work = [&] {
        run_interleaved({passes.data(), systems.size()}, share, &run_piece,
                        [](void* erased, const Piece* piece, std::size_t position) {
                            (*static_cast<decltype(run_piece)*>(erased))(piece, position);
                        });
    };
    host.queries.run_threaded(serial_executor(), 1, &work,
                              [](void* erased, std::size_t) { (*static_cast<decltype(work)*>(erased))(); });
    earliest.rethrow();
}

}  // namespace weft::detail
