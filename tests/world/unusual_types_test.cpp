// Types that are legal components, resources and events, and that code written for plain structs trips over.

#include <any>
#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include <gtest/gtest.h>

#include <weft/weft.hpp>

namespace {

using weft::Commands;
using weft::Entity;
using weft::World;

struct alignas(4096) PageAligned {
    int number;
};
struct NoAddress {
    int number;
    void operator&() const = delete;
    template <class T>
    void operator,(T&&) const = delete;
};
struct NoHeap {
    int number;
    std::string text = std::string(40, 'x');
    static void* operator new(std::size_t) = delete;
    static void* operator new(std::size_t, void*) = delete;
    static void operator delete(void*) = delete;
};
struct Constant {
    const int number;
    const std::string text = std::string(40, 'x');
};
struct Base {
    virtual ~Base() = default;
    std::string text = std::string(40, 'x');
};
struct Derived final : virtual Base {
    explicit Derived(int its_number) : number(its_number) {}
    int number;
};
union Either {
    int number;
    float other;
};
// Braces around one of these would make a list that contains it.
struct Greedy {
    explicit Greedy(int its_number) : number(its_number) {}
    Greedy(std::initializer_list<std::any>) {}
    int number = -1;
};
struct SelfAware {
    explicit SelfAware(int its_number) : number(its_number) {}
    SelfAware(const SelfAware& other) : number(other.self == &other ? other.number : -1) {}
    int number;
    const SelfAware* self = this;
};
struct LargeOwner {
    int number;
    std::string texts[200] = {std::string(40, 'x')};
};

template <class T>
class UnusualTypes : public testing::Test {
protected:
    static T make(int number) { return T(number); }

    // The number, if the value is where its type requires it to be.
    static int read(const T& value) {
        const auto address = reinterpret_cast<std::uintptr_t>(std::addressof(value));
        return address % alignof(T) == 0 ? value.number : -1;
    }
};
using Types =
    testing::Types<PageAligned, NoAddress, NoHeap, Constant, Derived, Either, Greedy, SelfAware, LargeOwner>;
TYPED_TEST_SUITE(UnusualTypes, Types, );

struct Marked {};

TYPED_TEST(UnusualTypes, WorkAsComponentsResourcesAndEvents) {
    using T = TypeParam;
    using Values = TestFixture;
    World world;
    std::vector<int> seen;
    world
        .on_set<T>(
            [&](Entity, const T& old, T& now) { seen.push_back(Values::read(old) + Values::read(now)); })
        .detach();

    const Entity first = world.spawn(Values::make(1));
    world.spawn_many(5, [](std::size_t) { return std::tuple<T>(Values::make(2)); });
    world.set(first, Values::make(10), Marked{});
    Commands commands;
    commands.set(commands.spawn(Values::make(3)), Values::make(100));
    commands.upsert(first, Values::make(0), [](T&) {});
    commands.send(Values::make(7));
    commands.apply(world);
    world.set_all(world.query<weft::With<Marked>>(), Values::make(1000));
    world.clone(first);
    world.set_resource(Values::make(5));
    EXPECT_EQ(seen, (std::vector{11, 103, 20, 1010}));

    weft::Snapshot snapshot;
    world.snapshot(snapshot);
    world.clear();
    world.restore(snapshot);

    int total = 0;
    weft::Schedule schedule;
    schedule.add(weft::stage::update, [&](const T& value) { total += Values::read(value); });
    schedule.add(weft::stage::update, [&](const T* optional) { total += Values::read(*optional); });
    schedule.add(weft::stage::update, [](weft::EventWriter<T> writer) { writer.send(Values::make(8)); });
    schedule.add(weft::stage::update, [&](weft::EventReader<T> reader, weft::Res<const T> resource) {
        seen = {Values::read(*resource)};
        for (auto event = reader.begin(); event != reader.end(); ++event) seen.push_back(event->number);
    });
    schedule.run(world, 0);
    EXPECT_EQ(total, 2 * (1000 + 5 * 2 + 100 + 1000));
    EXPECT_EQ(seen, (std::vector{5, 7, 8}));
    EXPECT_EQ(Values::read(*world.try_get<T>(first)), 1000);
    EXPECT_EQ(Values::read(std::get<0>(*world.query<const T>().try_get(first))), 1000);
}

struct alignas(256) AlignedTag {};

TEST(UnusualTags, AreHandedOutAtTheirAlignment) {
    std::vector<std::uintptr_t> offsets;
    const auto note = [&](const AlignedTag& tag) {
        offsets.push_back(reinterpret_cast<std::uintptr_t>(&tag) % alignof(AlignedTag));
    };
    World world;
    world.on_add<AlignedTag>([&](Entity, AlignedTag& tag) { note(tag); }).detach();
    note(world.get<AlignedTag>(world.spawn(AlignedTag{})));
    note(world.set_resource(AlignedTag{}));
    world.send(AlignedTag{});
    weft::Schedule schedule;
    schedule.add(weft::stage::update,
                 [&](weft::EventReader<AlignedTag> reader, weft::Local<AlignedTag> local) {
                     note(*reader.begin());
                     note(*local);
                 });
    schedule.run(world, 0);
    EXPECT_EQ(offsets, std::vector<std::uintptr_t>(5, 0));
}

}  // namespace
