#include "harness/weft.hpp"
#include "link_terms/scenario.hpp"

namespace bench::link_terms {
namespace {

struct Follows {};
struct InstanceOf {};

}  // namespace
}  // namespace bench::link_terms

template <>
inline constexpr weft::LinkTraits weft::link_traits<bench::link_terms::InstanceOf>{.acyclic = true};

namespace bench::link_terms {
namespace {

template <template <class, class> class Term, class Kind, class... TargetTags>
class ReadFarValue : public Trial {
public:
    ReadFarValue(Spread spread, std::size_t count) {
        std::vector<weft::Entity> targets(target_count(spread, count));
        for (std::size_t i = 0; i < targets.size(); ++i)
            targets[i] = world_.spawn(velocity(i), TargetTags{}...);
        std::size_t i = 0;
        for (const std::uint32_t target : targets_of_sources(spread, count))
            world_.link<Kind>(world_.spawn(position(i++)), targets[target]);
    }

    void run() override {
        world_.query<Position, Term<Kind, const Velocity>>().each(
            [](Position& p, const Velocity& v) { advance(p, v); });
    }

    std::uint64_t checksum() override { return checksum_of<Position>(world_); }

private:
    weft::World world_;
};

const EnterInEach<ReadFarValue<weft::Via, Follows>> targets{via, "Weft"};
const EnterInEach<ReadFarValue<weft::Inherited, InstanceOf, weft::Disabled>> prototypes{inherited, "Weft"};

}  // namespace
}  // namespace bench::link_terms
