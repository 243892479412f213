#include <span>

#include "harness/weft.hpp"
#include "untyped/scenario.hpp"

namespace bench::untyped {
namespace {

void advance_all(std::span<Position> positions, std::span<const Velocity> velocities) {
    for (std::size_t row = 0; row < positions.size(); ++row) advance(positions[row], velocities[row]);
}

template <bool ByChunks>
class Typed : public Trial {
public:
    explicit Typed(std::size_t count) {
        for (std::size_t i = 0; i < count; ++i) world_.spawn(position(i), velocity(i));
        if constexpr (ByChunks) {
            schedule_.add(weft::stage::update,
                          [](weft::Query<Position, const Velocity> bodies) { bodies.chunks(advance_all); });
        } else {
            schedule_.add<advance>(weft::stage::update);
        }
    }
    void run() override { schedule_.run(world_, time_step); }
    std::uint64_t checksum() override { return checksum_of<Position>(world_); }

private:
    weft::World world_;
    weft::Schedule schedule_;
};

class Untyped : public Trial {
public:
    explicit Untyped(std::size_t count) {
        for (std::size_t i = 0; i < count; ++i) {
            const Position at = position(i);
            const Velocity speed = velocity(i);
            world_.spawn_values({{position_, &at}, {velocity_, &speed}});
        }
        schedule_.add(weft::stage::update, {.terms = {position_, {velocity_, weft::TypeTerm::read}}},
                      [](const weft::UntypedChunk& chunk) {
                          advance_all(chunk.values<Position>(0), chunk.values<const Velocity>(1));
                      });
    }
    void run() override { schedule_.run(world_, time_step); }
    std::uint64_t checksum() override {
        Checksum sum;
        world_.query({position_}).each([&](weft::Entity, std::span<void* const> values) {
            sum.add(*static_cast<Position*>(values[0]));
        });
        return sum.value();
    }

private:
    weft::World world_;
    weft::Schedule schedule_;
    weft::TypeId position_ = world_.define_type({"Position", sizeof(Position), alignof(Position)});
    weft::TypeId velocity_ = world_.define_type({"Velocity", sizeof(Velocity), alignof(Velocity)});
};

const Enter<Typed<false>> typed{untyped_system, "Weft"};
const Enter<Typed<true>> typed_chunks{untyped_system, "Weft", "chunks"};
const Enter<Untyped> untyped{untyped_system, "Weft", "untyped"};

}  // namespace
}  // namespace bench::untyped
