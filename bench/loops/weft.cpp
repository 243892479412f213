#include "harness/weft.hpp"
#include "loops/scenario.hpp"

template <int Bit>
inline constexpr weft::Traits weft::traits<bench::loops::Tag<true, Bit>>{.sparse = true};

namespace bench::loops {
namespace {

class Iterate2 : public Trial {
public:
    explicit Iterate2(std::size_t count) : Iterate2(count, [](weft::World&, weft::Entity, std::size_t) {}) {}
    void run() override {
        query_.each([](Position& p, const Velocity& v) { advance(p, v); });
    }
    std::uint64_t checksum() override { return checksum_of<Position, Velocity>(world_); }

protected:
    template <class Decorate>
    Iterate2(std::size_t count, Decorate decorate) {
        for (std::size_t i = 0; i < count; ++i) decorate(world_, world_.spawn(position(i), velocity(i)), i);
    }

    weft::World world_;
    weft::Query<Position, const Velocity> query_ = world_.query<Position, const Velocity>();
};

template <bool Sparse>
class Tagged : public Iterate2 {
public:
    explicit Tagged(std::size_t count) : Iterate2(count, add_tags) {}

private:
    static void add_tags(weft::World& world, weft::Entity e, std::size_t i) {
        for_each_tag<Sparse>(i, [&](auto tag) { world.set(e, tag); });
    }
};

class Iterate5 : public Trial {
public:
    explicit Iterate5(std::size_t count) {
        for (std::size_t i = 0; i < count; ++i) {
            world_.spawn(position(i), velocity(i), spin(i), acceleration(i), drag(i));
        }
    }
    void run() override {
        world_.query<Position, Velocity, Spin, const Acceleration, const Drag>().each(
            [](Position& p, Velocity& v, Spin& s, const Acceleration& a, const Drag& d) {
                integrate(p, v, s, a, d);
            });
    }
    std::uint64_t checksum() override { return checksum_of<Position, Velocity, Spin>(world_); }

private:
    weft::World world_;
};

class RareTag : public Iterate2 {
public:
    explicit RareTag(std::size_t count)
        : Iterate2(count, [count](weft::World& world, weft::Entity e, std::size_t i) {
              if (is_rare(i, count)) world.set(e, Rare{});
          }) {}
    void run() override {
        auto matches = world_.query<Position, weft::With<Rare>>();
        for (std::size_t query = 0; query < queries_per_run; ++query) {
            matches.each([](Position& p) { nudge(p); });
            barrier();
        }
    }
};

const Enter<Iterate2> two{iterate_2, "Weft"};
const Enter<Iterate5> five{iterate_5, "Weft"};
const Enter<Tagged<false>> tagged{iterate_tagged, "Weft"};
const Enter<Tagged<true>> tagged_sparsely{iterate_tagged, "Weft", "sparse"};
const Enter<RareTag> rare{rare_tag, "Weft"};

}  // namespace
}  // namespace bench::loops
