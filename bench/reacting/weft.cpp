#include "harness/weft.hpp"
#include "reacting/scenario.hpp"

template <>
inline constexpr weft::Traits weft::traits<bench::reacting::Score>{.tracked = true};

namespace bench::reacting {
namespace {

class Events : public Trial {
public:
    explicit Events(std::size_t count) {
        world_.set_resource(Tally{});
        world_.set_event_capacity<Hit>(count);
        schedule_.add(weft::stage::update, [count](weft::EventWriter<Hit> hits) {
            for (std::size_t i = 0; i < count; ++i) hits.send(hit(i));
        });
        schedule_.add(weft::stage::update, [](weft::EventReader<Hit> hits, weft::Res<Tally> tally) {
            for (const Hit& event : hits) tally->count(event);
        });
    }
    void run() override { schedule_.run(world_, time_step); }
    std::uint64_t checksum() override { return world_.resource<Tally>().total; }

private:
    weft::World world_;
    weft::Schedule schedule_;
};

template <class... Filters>
class World {
public:
    World() {
        schedule_.add(weft::stage::update,
                      [](const Score& score, Label& label, Filters...) { refresh(score, label); });
    }
    weft::Entity spawn() { return world_.spawn(Score{}, Label{}); }
    void raise(weft::Entity e, std::uint32_t bonus) {
        auto& score = world_.get<Score>(e);
        score = {score.points + 1, bonus};
    }
    void react() { schedule_.run(world_, time_step); }
    std::uint64_t checksum() { return checksum_of<Score, Label>(world_); }

private:
    weft::World world_;
    weft::Schedule schedule_;
};

const Enter<Events> events{send_and_read, "Weft"};
const Enter<FewChanges<World<weft::Changed<Score>>>> changes{few_changes, "Weft"};
const Enter<FewChanges<World<>>> full_pass{few_changes, "Weft", "full pass"};
const Enter<ChangeQuery<World<weft::Changed<Score>>>> query{change_query, "Weft"};
const Enter<ChangeQuery<World<>>> full_query{change_query, "Weft", "full pass"};

}  // namespace
}  // namespace bench::reacting
