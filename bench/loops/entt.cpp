// Owning groups are EnTT's fastest way to iterate.
#include "harness/entt.hpp"
#include "loops/scenario.hpp"

namespace bench::loops {
namespace {

template <bool Tagged>
class Iterate2 : public Trial {
public:
    explicit Iterate2(std::size_t count) {
        for (std::size_t i = 0; i < count; ++i) {
            const entt::entity e = create(registry_, position(i), velocity(i));
            if constexpr (Tagged) for_each_tag<true>(i, [&]<class T>(T) { registry_.emplace<T>(e); });
        }
    }
    void run() override {
        group_.each([](Position& p, const Velocity& v) { advance(p, v); });
    }
    std::uint64_t checksum() override { return checksum_of<Position, Velocity>(registry_); }

private:
    entt::registry registry_;
    decltype(registry_.group<Position, Velocity>()) group_ = registry_.group<Position, Velocity>();
};

class Iterate5 : public Trial {
public:
    explicit Iterate5(std::size_t count) {
        for (std::size_t i = 0; i < count; ++i) {
            create(registry_, position(i), velocity(i), spin(i), acceleration(i), drag(i));
        }
    }
    void run() override {
        registry_.group<Position, Velocity, Spin, Acceleration, Drag>().each(
            [](Position& p, Velocity& v, Spin& s, const Acceleration& a, const Drag& d) {
                integrate(p, v, s, a, d);
            });
    }
    std::uint64_t checksum() override { return checksum_of<Position, Velocity, Spin>(registry_); }

private:
    entt::registry registry_;
};

template <bool Grouped>
class RareTag : public Trial {
public:
    explicit RareTag(std::size_t count) {
        for (std::size_t i = 0; i < count; ++i) {
            const entt::entity e = create(registry_, position(i), velocity(i));
            if (is_rare(i, count)) registry_.emplace<Rare>(e);
        }
    }
    void run() override {
        if constexpr (Grouped) {
            repeat(registry_.group<Position, Rare>());
        } else {
            repeat(registry_.view<Position, Rare>());
        }
    }
    std::uint64_t checksum() override { return checksum_of<Position, Velocity>(registry_); }

private:
    static void repeat(const auto& matches) {
        for (std::size_t query = 0; query < queries_per_run; ++query) {
            matches.each([](Position& p) { nudge(p); });
            barrier();
        }
    }

    entt::registry registry_;
};

const Enter<Iterate2<false>> two{iterate_2, "EnTT", "group"};
const Enter<Iterate5> five{iterate_5, "EnTT", "group"};
const Enter<Iterate2<true>> tagged{iterate_tagged, "EnTT", "group"};
const Enter<RareTag<false>> rare_by_view{rare_tag, "EnTT", "view"};
const Enter<RareTag<true>> rare_by_group{rare_tag, "EnTT", "group"};

}  // namespace
}  // namespace bench::loops
