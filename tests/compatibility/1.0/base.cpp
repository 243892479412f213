// Handles, errors, types, random numbers and threads.

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <sstream>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <unordered_set>

#include "check.hpp"

#if WEFT_VERSION < 10000
#error This is code for Weft 1.0.
#endif
static_assert(WEFT_VERSION == WEFT_VERSION_MAJOR * 10000 + WEFT_VERSION_MINOR * 100 + WEFT_VERSION_PATCH);

namespace proof {
namespace {

static_assert(sizeof(Entity) == 8 && std::is_trivially_copyable_v<Entity>);
static_assert(weft::Component<Position> && weft::Component<const Player> && weft::Component<std::byte>);
static_assert(weft::Component<std::unique_ptr<int>> && !weft::Component<int> && !weft::Component<Entity>);
static_assert(std::is_base_of_v<std::exception, weft::Error>);

static_assert(weft::traits<Position> == weft::Traits{.sparse = false,
                                                     .tracked = false,
                                                     .immutable = false,
                                                     .transient = false,
                                                     .copyable = true});
static_assert(weft::traits<weft::Name>.immutable && weft::traits<weft::Time>.immutable);
static_assert(weft::link_traits<Follows> == weft::LinkTraits{.despawn_sources = false, .acyclic = false});
static_assert(weft::link_traits<ChildOf>.despawn_sources && weft::link_traits<ChildOf>.acyclic);

CASE(entities_are_values) {
    constexpr Entity null;
    constexpr Entity entity = Entity::from_bits(std::uint64_t{3} << 32U | 12U);
    static_assert(!null && entity && null.bits() == 0 && Entity::from_bits(entity.bits()) == entity);
    static_assert(null < entity && null != entity);

    std::ostringstream text;
    text << entity;
    CHECK(text.str() == "12v3" && weft::to_string(null) == "null");
    CHECK(std::hash<Entity>{}(entity) == std::hash<Entity>{}(Entity::from_bits(entity.bits())));
    CHECK(std::unordered_set<Entity>{entity, null, entity}.size() == 2);
}

CASE(results_hold_a_value_or_an_error) {
    const weft::Error error{"no"};
    CHECK(error.message == "no" && std::string_view{error.what()} == "no");

    const weft::Result<> fine;
    const weft::Result<void> refused = error;
    fine.value();
    CHECK(fine && !refused && refused.error().message == "no");
    CHECK_MISUSE(refused.value());
    CHECK_MISUSE(fine.error());

    weft::Result<std::string> word = std::string{"a"};
    word.value() += 'b';
    *word += 'c';
    word->push_back('d');
    const weft::Result<std::string> copy = word;
    CHECK(copy && copy.value() == "abcd" && *copy == "abcd" && copy->size() == 4);
    CHECK(*weft::Result<int>{1} == 1 && weft::Result<int>{2}.value() == 2);

    const weft::Result<int> none = error;
    CHECK(!none && none.error().message == "no");
    CHECK_MISUSE(*none);
}

CASE(the_error_handler_can_be_replaced) {
    const weft::ErrorHandler mine = [](const weft::Error&) {};
    weft::set_error_handler(mine);
    CHECK(weft::set_error_handler(nullptr) == mine);
}

CASE(types_have_ids) {
    constexpr weft::TypeId null;
    constexpr weft::TypeId position = weft::type_id<Position>();
    CHECK(!null && position && position == weft::type_id<const Position>());
    CHECK(position != weft::type_id<Health>() && position != null);
    CHECK(position.name().ends_with("Position"));
    CHECK(position.size() == sizeof(Position) && position.alignment() == alignof(Position));
    CHECK(weft::type_id<Frozen>().size() == 0 && weft::type_id<Frozen>().traits().sparse);
    CHECK(std::hash<weft::TypeId>{}(position) == std::hash<weft::TypeId>{}(weft::type_id<Position>()));
    CHECK(std::unordered_set<weft::TypeId>{position, null, position}.size() == 2);
    CHECK_MISUSE(null.size());
}

CASE(a_seed_gives_the_same_numbers_for_ever) {
    static_assert(weft::Random{}.next() == 0xE220A8397B1DCDAFU && weft::Random{} == weft::Random{0});

    weft::Random random{42};
    CHECK(random.state == 42);
    CHECK(random.next() == 0xBDD732262FEB6E95U);
    CHECK(random.below(1000) == 259);
    CHECK(random.between(-500, 500) == 350);
    CHECK(random.uniform() == 5774561 * 0x1p-24F);
    CHECK(random.between(0.0F, 4.0F) == 638040 * 0x1p-22F);
    CHECK(weft::Random{random}.chance(0.8683) && !weft::Random{random}.chance(0.8682));
    CHECK(weft::Random::stream(1, 2, Entity::from_bits(3)).next() == 0x12588D809DCE88A7U);
    CHECK(weft::Random::stream(1, 2) == weft::Random::stream(1, 2, Entity{}));
    CHECK_MISUSE(random.below(0));
}

CASE(vector_dispatch_can_be_switched) {
    const std::string_view usual = weft::instruction_set();
    weft::set_vector_dispatch(false);
    CHECK(!weft::instruction_set().empty());
    weft::set_vector_dispatch(true);
    CHECK(weft::instruction_set() == usual);
}

class Sum final : public weft::Tasks {
public:
    explicit Sum(std::size_t count) : Tasks(count) {}
    void run(std::size_t index) noexcept override { total += index; }

    std::atomic<std::size_t> total = 0;
};

/// Implements only what 1.0 requires, so a new pure virtual function would break it.
class Backwards final : public weft::Executor {
public:
    void run(weft::Tasks& tasks) override {
        for (std::size_t index = tasks.size(); index != 0; --index) tasks.run(index - 1);
    }
    [[nodiscard]] std::size_t thread_count() const override { return 2; }
};

std::size_t sum_on(weft::Executor& executor) {
    Sum sum{5};
    executor.run(sum);
    return sum.total;
}

CASE(executors_run_each_task_once) {
    const std::unique_ptr<weft::Executor> own = std::make_unique<Backwards>();
    CHECK(sum_on(*own) == 10 && own->grain_seconds() == weft::Executor::default_grain_seconds);
    CHECK(sum_on(weft::serial_executor()) == 10 && weft::serial_executor().thread_count() == 1);

    const int threads = 2;
    weft::ThreadPool pool{threads, 0.0};
    Sum sum{4};
    pool.run(sum);
    CHECK(sum.total == 6 && pool.thread_count() == 2 && pool.grain_seconds() == 0);
    CHECK(weft::ThreadPool{}.thread_count() >= 1);
    static_assert(weft::ThreadPool::max_threads >= 1024);
    CHECK_MISUSE(weft::ThreadPool{weft::ThreadPool::max_threads + 1});

    World world;
    world.spawn_many(5000, [](std::size_t) { return std::tuple{Position{}}; });
    world.query<Position>().par_each(*own, [](Position& position) { position.x += 1; });
    float total = 0;
    world.each([&](const Position& position) { total += position.x; });
    CHECK(total == 5000);
}

}  // namespace
}  // namespace proof
