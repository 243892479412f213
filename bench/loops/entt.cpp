// Owning groups are EnTT's fastest way to iterate: through `each`, or quicker still over their raw pages.
#include "harness/entt.hpp"
#include "loops/scenario.hpp"

namespace bench::loops {
namespace {

enum class Walk { each, pages };

template <Walk How, class... Ts>
void walk(const auto& group, auto fn) {
    if constexpr (How == Walk::each) {
        group.each(fn);
    } else {
        over_pages(group.size(), fn, *group.template storage<Ts>()...);
    }
}

template <Walk How, bool Tagged = false>
class Iterate2 : public Trial {
public:
    explicit Iterate2(std::size_t count) {
        for (std::size_t i = 0; i < count; ++i) {
            const entt::entity e = create(registry_, position(i), velocity(i));
            // Storages are told apart by name, which compiles sooner than eight types do.
            for (entt::id_type bit = 0; Tagged && bit < 8; ++bit) {
                if ((i >> bit & 1) != 0) registry_.storage<Rare>(bit).emplace(e);
            }
        }
    }
    void run() override {
        walk<How, Position, Velocity>(group_, [](Position& p, const Velocity& v) { advance(p, v); });
    }
    std::uint64_t checksum() override { return checksum_of<Position, Velocity>(registry_); }

private:
    entt::registry registry_;
    decltype(registry_.group<Position, Velocity>()) group_ = registry_.group<Position, Velocity>();
};

template <Walk How>
class Iterate5 : public Trial {
public:
    explicit Iterate5(std::size_t count) {
        for (std::size_t i = 0; i < count; ++i) {
            create(registry_, position(i), velocity(i), spin(i), acceleration(i), drag(i));
        }
    }
    void run() override {
        walk<How, Position, Velocity, Spin, Acceleration, Drag>(
            registry_.group<Position, Velocity, Spin, Acceleration, Drag>(),
            [](auto&... values) { integrate(values...); });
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

const Enter<Iterate2<Walk::each>> two{iterate_2, "EnTT", "group"};
const Enter<Iterate2<Walk::pages>> two_by_pages{iterate_2, "EnTT", "pages"};
const Enter<Iterate5<Walk::each>> five{iterate_5, "EnTT", "group"};
const Enter<Iterate5<Walk::pages>> five_by_pages{iterate_5, "EnTT", "pages"};
const Enter<Iterate2<Walk::pages, true>> tagged{iterate_tagged, "EnTT", "pages"};
const Enter<RareTag<false>> rare_by_view{rare_tag, "EnTT", "view"};
const Enter<RareTag<true>> rare_by_group{rare_tag, "EnTT", "group"};

}  // namespace
}  // namespace bench::loops
