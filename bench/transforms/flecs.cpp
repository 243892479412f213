// flecs has two ways to store a hierarchy, and each has its own way to be walked.
#include "harness/flecs.hpp"
#include "transforms/scenario.hpp"

namespace bench::transforms {
namespace {

class Forest : public Trial {
public:
    std::uint64_t checksum() override { return checksum_of<Global>(world_); }

protected:
    template <class MakeChild>
    Forest(std::size_t count, MakeChild make_child) {
        std::vector<flecs::entity> made;
        for (std::size_t i = 0; i < count; ++i) {
            const flecs::entity e =
                i < root_count(count) ? world_.entity() : make_child(made[parent_of(i, count)]);
            made.push_back(e.insert([&](Offset& own, Global& global) {
                own = offset(i);
                global = {};
            }));
        }
    }

    flecs::world world_;
};

// The children of each parent have a table to themselves.
class ByChildOf : public Forest {
public:
    explicit ByChildOf(std::size_t count)
        : Forest(count, [](flecs::entity parent) { return parent.child(); }) {}
    void run() override {
        query_.run([](flecs::iter& it) {
            while (it.next()) {
                const Global parent = it.is_set(2) ? it.field<const Global>(2)[0] : Global{};
                const auto update = [&](const Offset& own, Global& global) { global = place(own, parent); };
                loop_over_arrays(it.count(), update, &it.field<const Offset>(0)[0], &it.field<Global>(1)[0]);
            }
        });
    }

private:
    flecs::query<const Offset, Global, const Global*> query_ =
        world_.query_builder<const Offset, Global, const Global*>()
            .term_at(2)
            .parent()
            .cascade()
            .cached()
            .build();
};

// Each depth has a table.
class ByParent : public Forest {
public:
    explicit ByParent(std::size_t count)
        : Forest(count, [](flecs::entity parent) { return parent.world().entity(flecs::Parent{parent}); }) {}
    void run() override {
        over_arrays(roots_, [](const Offset& own, Global& global) { global = place(own); });
        const flecs::id_t global_id = world_.id<Global>();
        const auto update = [&](const Offset& own, Global& global, const flecs::Parent& parent) {
            global = place(own, *static_cast<const Global*>(ecs_get_id(world_, parent.value, global_id)));
        };
        for (std::uint64_t depth = 1; depth < 4; ++depth) {
            ecs_iter_t it = ecs_query_iter(world_, children_.c_ptr());
            ecs_iter_set_group(&it, depth);
            over_tables<const Offset, Global, const flecs::Parent>(it, ecs_query_next, update);
        }
    }

private:
    flecs::query<const Offset, Global> roots_ =
        world_.query_builder<const Offset, Global>().without<flecs::Parent>().cached().build();
    flecs::query<const Offset, Global, const flecs::Parent> children_ =
        world_.query_builder<const Offset, Global, const flecs::Parent>()
            .group_by(flecs::ParentDepth)
            .build();
};

const Enter<ByChildOf> by_child_of{propagate, "flecs", "ChildOf"};
const Enter<ByParent> by_parent{propagate, "flecs", "Parent"};

}  // namespace
}  // namespace bench::transforms
