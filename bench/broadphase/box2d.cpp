#include <box2d/b2_broad_phase.h>

#include "broadphase/scenario.hpp"

namespace bench::broadphase {
namespace {

/// b2BroadPhase reports only the pairs of proxies that left their fattened boxes, so its client keeps the
/// rest.
class DynamicTree : public Trial {
public:
    explicit DynamicTree(std::size_t count) : proxies_(count) {
        for (std::size_t i = 0; i < count; ++i) {
            Proxy& proxy = proxies_[i];
            proxy.circle = circle(i, count);
            proxy.id = tree_.CreateProxy(bounds(proxy.circle), &proxy);
        }
        tree_.UpdatePairs(this);
    }

    void run() override {
        const bool turn = ++steps_ % steps_each_way == 0;
        for (Proxy& proxy : proxies_) {
            Circle& at = proxy.circle;
            if (turn) at = {at.x, at.y, -at.speed_x, -at.speed_y};
            const b2Vec2 move{at.speed_x * step_seconds, at.speed_y * step_seconds};
            at.x += move.x;
            at.y += move.y;
            const b2AABB before = tree_.GetFatAABB(proxy.id);
            tree_.MoveProxy(proxy.id, bounds(at), move);
            const b2AABB& after = tree_.GetFatAABB(proxy.id);
            proxy.moved = before.lowerBound != after.lowerBound || before.upperBound != after.upperBound;
        }
        std::erase_if(candidates_, [](const auto& pair) { return pair.first->moved || pair.second->moved; });
        tree_.UpdatePairs(this);

        sum_ = 0;
        for (const auto& [a, b] : candidates_) {
            const b2Vec2 apart{a->circle.x - b->circle.x, a->circle.y - b->circle.y};
            if (apart.LengthSquared() <= 4 * radius * radius) sum_ += pair_sum(a->circle.x, b->circle.x);
        }
    }

    std::uint64_t checksum() override { return sum_; }

    // NOLINTNEXTLINE(readability-identifier-naming): UpdatePairs calls it by this name.
    void AddPair(void* a, void* b) {
        candidates_.emplace_back(static_cast<Proxy*>(a), static_cast<Proxy*>(b));
    }

private:
    struct Proxy {
        Circle circle;
        int id;
        bool moved;
    };

    static b2AABB bounds(const Circle& at) {
        return {{at.x - radius, at.y - radius}, {at.x + radius, at.y + radius}};
    }

    b2BroadPhase tree_;
    std::vector<Proxy> proxies_;
    std::vector<std::pair<Proxy*, Proxy*>> candidates_;
    std::uint64_t steps_ = 0;
    std::uint64_t sum_ = 0;
};

const Enter<DynamicTree> box2d_entry{all_pairs, "Box2D"};

}  // namespace
}  // namespace bench::broadphase
