#include <entt/entity/mixin.hpp>
#include <entt/signal/dispatcher.hpp>

#include "harness/entt.hpp"
#include "reacting/scenario.hpp"

namespace bench::reacting {
namespace {

class Events : public Trial {
public:
    explicit Events(std::size_t count) : count_(count) {
        dispatcher_.sink<Hit>().connect<&Tally::count>(tally_);
    }
    void run() override {
        for (std::size_t i = 0; i < count_; ++i) dispatcher_.enqueue(hit(i));
        dispatcher_.update<Hit>();
    }
    std::uint64_t checksum() override { return tally_.total; }

private:
    std::size_t count_;
    Tally tally_;
    entt::dispatcher dispatcher_;
};

// A reactive storage collects the entities that were patched. It serves one reader.
class World {
public:
    World() { changed_.on_update<Score>(); }
    entt::entity spawn() { return create(registry_, Score{}, Label{}); }
    void raise(entt::entity e, std::uint32_t bonus) {
        scores_.patch(e, [&](Score& score) { score = {score.points + 1, bonus}; });
    }
    void react() {
        for (const entt::entity e : changed_) refresh(scores_.get(e), labels_.get(e));
        changed_.clear();
    }
    std::uint64_t checksum() { return checksum_of<Score, Label>(registry_); }

private:
    entt::registry registry_;
    entt::storage_for_t<Score>& scores_ = registry_.storage<Score>();
    entt::storage_for_t<Label>& labels_ = registry_.storage<Label>();
    entt::storage_for_t<entt::reactive>& changed_ = registry_.storage<entt::reactive>();
};

const Enter<Events> events{send_and_read, "EnTT"};
const Enter<FewChanges<World>> changes{few_changes, "EnTT", "reactive"};

}  // namespace
}  // namespace bench::reacting
