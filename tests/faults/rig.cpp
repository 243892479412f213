#include "rig.hpp"

namespace faults {
namespace {

void stock(Rig& rig) {
    World& world = rig.world;
    world.despawn(world.spawn(Cargo<InTable>{}));
    for (const Entity entity : {rig.parent, rig.child, rig.grandchild, rig.follower}) {
        world.set(entity, Cargo<InTable>{}, Cargo<InSparseSet>{}, Count<InTable>{1}, Count<InSparseSet>{2});
    }
    world.set(rig.child, weft::Name{"the first child of the parent"}, Glow{});
    world.link<ChildOf>(rig.child, rig.parent);
    world.link<ChildOf>(rig.grandchild, rig.child);
    world.link<Follows>(rig.follower, rig.child);
    world.set_resource(Note{});
    for (int room = 4; room > 0; --room) world.send(Note{});
    world.shrink_to_fit();
}

template <class T>
void hook_component(World& world) {
    world.on_add<T>([](Entity, const T&) { reach(Site::hook); }).detach();
    world.on_set<T>([](Entity, const T&, const T&) { reach(Site::hook); }).detach();
    world.on_remove<T>([](Entity, const T&) { reach(Site::hook); }).detach();
    const auto rule = [](const T&) {
        reach(Site::rule);
        return true;
    };
    world.validate<T>(rule).detach();
}

template <class Kind>
void hook_link(World& world) {
    world.on_link<Kind>([](Entity, Entity) { reach(Site::hook); }).detach();
    world.on_unlink<Kind>([](Entity, Entity) { reach(Site::hook); }).detach();
}

void hook(World& world) {
    hook_component<Cargo<InTable>>(world);
    hook_component<Cargo<InSparseSet>>(world);
    hook_component<Count<InTable>>(world);
    hook_component<Glow>(world);
    hook_link<ChildOf>(world);
    hook_link<Follows>(world);
    for (int handlers = 2; handlers > 0; --handlers) {
        world.connect<Note>([](const Note&) { reach(Site::handler); }).detach();
        world.connect<weft::Restored>([](const weft::Restored&) { reach(Site::handler); }).detach();
    }
    static_cast<void>(world.find("anyone"));
}

}  // namespace

const weft::Schema& schema() {
    static const weft::Schema listed = [] {
        weft::Schema all;
        all.component<Cargo<InTable>>("cargo");
        all.component<Cargo<InSparseSet>>("sparse cargo");
        all.component<Count<InTable>>("count");
        all.component<Count<InSparseSet>>("sparse count");
        all.component<Novel<InTable>>("novel");
        all.component<Novel<InSparseSet>>("sparse novel");
        all.component<Ledger>("ledger");
        all.resource<Note>("note");
        all.event<Note>("note");
        all.local<Token>("token");
        all.link<Follows>("follows");
        all.link<Knows>("knows");
        all.link<Pact>("pact");
        all.link<Lease>("lease");
        all.component<Lamp<InTable>>("lamp");
        all.component<Lamp<InSparseSet>>("sparse lamp");
        return all;
    }();
    return listed;
}

Rig::Rig(Setup its_setup) : setup(its_setup) {
    if (setup >= Setup::stocked) stock(*this);
    if (setup >= Setup::hooked) hook(world);
}

void weave(Rig& rig) {
    if (rig.setup < Setup::stocked) return;
    World& world = rig.world;
    world.link<Knows>(rig.parent, rig.child);
    world.link<Knows>(rig.parent, rig.follower);
    world.link<Knows>(rig.child, rig.grandchild);
    world.link(rig.parent, rig.child, Pact{});
    world.link(rig.child, rig.grandchild,
               Pact{Token{'p'}, {{rig.child, 1}, {rig.parent, 2}, {rig.loner, 3}}});
    world.link(rig.child, rig.child, Pact{});
    world.link(rig.child, rig.grandchild, Lease{});
    for (const Entity entity : {rig.child, rig.grandchild})
        world.set(entity, Lamp<InTable>{}, Lamp<InSparseSet>{});
    world.switch_off<Lamp<InTable>>(rig.child);
    world.switch_off<Lamp<InSparseSet>>(rig.grandchild);
    world.shrink_to_fit();
    if (rig.setup < Setup::hooked) return;
    hook_link<Knows>(world);
    hook_link<Pact>(world);
    hook_link<Lease>(world);
    hook_component<Lamp<InTable>>(world);
}

}  // namespace faults
