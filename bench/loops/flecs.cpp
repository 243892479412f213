// Cached queries, run over each table's raw arrays.
#include "harness/flecs.hpp"
#include "loops/scenario.hpp"

namespace bench::loops {
namespace {

class Iterate2 : public Trial {
public:
    explicit Iterate2(std::size_t count) : Iterate2(count, [](flecs::entity, std::size_t) {}) {}
    void run() override {
        over_arrays(query_, [](Position& p, const Velocity& v) { advance(p, v); });
    }
    std::uint64_t checksum() override { return checksum_of<Position, Velocity>(world_); }

protected:
    template <class Decorate>
    Iterate2(std::size_t count, Decorate decorate) {
        const FlecsSpawner<Position, Velocity> spawn(world_);
        for (std::size_t i = 0; i < count; ++i) decorate(spawn(position(i), velocity(i)), i);
        query_ = world_.query_builder<Position, const Velocity>().cached().build();
    }

    flecs::world world_;
    flecs::query<Position, const Velocity> query_;
};

template <bool Sparse>
class Tagged : public Iterate2 {
public:
    explicit Tagged(std::size_t count) : Iterate2(count, add_tags) {}

private:
    static void add_tags(flecs::entity e, std::size_t i) {
        if (Sparse && i == 0) {
            for_each_tag<Sparse>(0xFF,
                                 [&]<class T>(T) { e.world().component<T>().add(flecs::DontFragment); });
        }
        for_each_tag<Sparse>(i, [&]<class T>(T) { e.add<T>(); });
    }
};

class Iterate5 : public Trial {
public:
    explicit Iterate5(std::size_t count) {
        const FlecsSpawner<Position, Velocity, Spin, Acceleration, Drag> spawn(world_);
        for (std::size_t i = 0; i < count; ++i)
            spawn(position(i), velocity(i), spin(i), acceleration(i), drag(i));
        query_ =
            world_.query_builder<Position, Velocity, Spin, const Acceleration, const Drag>().cached().build();
    }
    void run() override {
        over_arrays(query_, [](auto&... values) { integrate(values...); });
    }
    std::uint64_t checksum() override { return checksum_of<Position, Velocity, Spin>(world_); }

private:
    flecs::world world_;
    flecs::query<Position, Velocity, Spin, const Acceleration, const Drag> query_;
};

class RareTag : public Iterate2 {
public:
    explicit RareTag(std::size_t count)
        : Iterate2(count, [count](flecs::entity e, std::size_t i) { e.add_if<Rare>(is_rare(i, count)); }),
          rare_(world_.query_builder<Position>().with<Rare>().cached().build()) {}
    void run() override {
        for (std::size_t query = 0; query < queries_per_run; ++query) {
            over_arrays(rare_, [](Position& p) { nudge(p); });
            barrier();
        }
    }

private:
    flecs::query<Position> rare_;
};

const Enter<Iterate2> two{iterate_2, "flecs"};
const Enter<Iterate5> five{iterate_5, "flecs"};
const Enter<Tagged<false>> tagged{iterate_tagged, "flecs"};
const Enter<Tagged<true>> tagged_sparsely{iterate_tagged, "flecs", "sparse"};
const Enter<RareTag> rare{rare_tag, "flecs"};

}  // namespace
}  // namespace bench::loops
