// One fixed set of columns behind handles that have no generation and are never checked.
#include <numeric>

#include "spawning/scenario.hpp"

namespace bench::spawning {
namespace {

template <class Third>
struct Columns {
    std::uint32_t add(const Position& position, const Velocity& velocity, const Third& value) {
        auto handle = static_cast<std::uint32_t>(row_of.size());
        if (free.empty()) {
            row_of.emplace_back();
        } else {
            handle = free.back();
            free.pop_back();
        }
        row_of[handle] = static_cast<std::uint32_t>(handles.size());
        handles.push_back(handle);
        p.push_back(position);
        v.push_back(velocity);
        third.push_back(value);
        return handle;
    }

    void despawn(std::uint32_t handle) {
        const std::uint32_t row = row_of[handle];
        row_of[handles.back()] = row;
        [row](auto&... columns) { ((columns[row] = columns.back(), columns.pop_back()), ...); }(handles, p, v,
                                                                                                third);
        free.push_back(handle);
    }

    [[nodiscard]] std::uint64_t checksum() const { return checksum_of(p, v, third); }

    std::vector<Position> p;
    std::vector<Velocity> v;
    std::vector<Third> third;
    std::vector<std::uint32_t> handles;
    std::vector<std::uint32_t> row_of;
    std::vector<std::uint32_t> free;
};

struct World : Columns<Health> {
    std::uint32_t spawn(std::size_t i) { return add(position(i), velocity(i), health(i)); }
    void spawn_all(const Batch& batch) {
        p = batch.p;
        v = batch.v;
        third = batch.h;
        handles.resize(p.size());
        std::iota(handles.begin(), handles.end(), 0U);
        row_of = handles;
    }
    void use_other_types() {}
};

class Churn : public Trial {
public:
    explicit Churn(std::size_t count) {
        for (std::size_t i = 0; i < count; ++i) columns_.add(position(i), velocity(i), first_life(i));
    }
    void run() override {
        for (std::size_t row = 0; row < columns_.third.size(); ++row) {
            Life& life = columns_.third[row];
            if (--life.frames == 0) ended_.emplace_back(columns_.handles[row], life.number);
        }
        for (const auto& [handle, i] : ended_) {
            columns_.despawn(handle);
            columns_.add(position(i), velocity(i), {i, lifetime});
        }
        ended_.clear();
    }
    std::uint64_t checksum() override { return columns_.checksum(); }

private:
    Columns<Life> columns_;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> ended_;
};

const EnterWorld<World> world{"arrays"};
const Enter<Churn> churn{queued_churn, "arrays"};

}  // namespace
}  // namespace bench::spawning
