// In a large world, neighbouring parallel systems take turns on each block of rows. No result may show it.

#include <cstddef>
#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include <gtest/gtest.h>

#include <support/errors.hpp>
#include <support/shuffler.hpp>
#include <weft/weft.hpp>

namespace fusion {
struct Number {
    std::uint64_t value = 0;
};
struct Sum {
    std::uint64_t value = 0;
};
struct Odd {};
struct Limits {
    std::uint64_t first = UINT64_MAX;
    std::uint64_t second = UINT64_MAX;
};
}  // namespace fusion

template <>
inline constexpr weft::Traits weft::traits<fusion::Sum>{.tracked = true};

namespace fusion {
namespace {

namespace stage = weft::stage;
using weft::Res;

constexpr std::size_t count = 40'000;

void triple(Number& number, Res<const Limits> limits) {
    if (number.value == limits->first) throw weft::Error{"the first system"};
    number.value *= 3;
}
void add_up(const Number& number, Sum& sum, Res<const Limits> limits) {
    if (number.value == limits->second) throw weft::Error{"the second system"};
    sum.value += number.value;
}
void raise_odd(Number& number, const Odd&) {
    ++number.value;
}

struct Game {
    explicit Game(weft::Executor& executor) {
        world.set_resource(Limits{});
        for (std::size_t index = 0; index < count; ++index) {
            const weft::Entity entity = world.spawn(Number{index});
            if (index % 3 != 0) world.set(entity, Sum{});
            if (index % 2 != 0) world.set(entity, Odd{});
        }
        schedule.run_on(executor);
        schedule.add<triple>(stage::update).parallel();
        schedule.add<add_up>(stage::update).parallel();
        schedule.add<raise_odd>(stage::update).parallel();
    }

    weft::World world;
    weft::Schedule schedule;
};

TEST(Fusion, GivesWhatTheSystemsGiveOneAfterAnother) {
    weft::ThreadPool pool{3, 0};
    support::Shuffler shuffler{1};
    for (weft::Executor* executor :
         std::vector<weft::Executor*>{&weft::serial_executor(), &pool, &shuffler}) {
        Game game{*executor};
        auto changed = game.world.query<weft::Changed<Sum>>();
        for (int frame = 0; frame < 2; ++frame) {
            changed.each([] {});
            game.schedule.run(game.world, 0);
            EXPECT_EQ(changed.count(), game.world.query<const Sum>().count());
        }
        game.world.each([](weft::Entity entity, const Number& number, const Sum* sum) {
            const std::uint64_t index = weft::detail::slot_of(entity);
            const std::uint64_t first = index * 3;
            const std::uint64_t second = (first + index % 2) * 3;
            ASSERT_EQ(number.value, second + index % 2);
            ASSERT_TRUE(sum == nullptr || sum->value == first + second);
        });
    }
}

TEST(Fusion, TheErrorOfTheEarlierSystemWinsThoughItsRowComesLater) {
    Game game{weft::serial_executor()};
    game.world.set_resource(Limits{.first = count - 3, .second = 6});
    EXPECT_ERROR("the first system", game.schedule.run(game.world, 0));
}

thread_local std::size_t rows_before_the_second = 0;
thread_local bool second_began = false;

std::size_t rows_of_the_first_before_the_second(bool ordered) {
    weft::World world;
    world.spawn_many(count, [](std::size_t) { return std::tuple<Number>{}; });
    weft::Schedule schedule;
    schedule.add(stage::update, [](Number&) { rows_before_the_second += second_began ? 0 : 1; })
        .parallel()
        .group("first");
    auto second = schedule.add(stage::update, [](Number&) { second_began = true; }).parallel();
    if (ordered) second.after("first");
    rows_before_the_second = 0;
    second_began = false;
    schedule.run(world, 0);
    return rows_before_the_second;
}

TEST(Fusion, HappensUnlessOneSystemIsSaidToFollowTheOther) {
    EXPECT_LT(rows_of_the_first_before_the_second(false), count);
    EXPECT_EQ(rows_of_the_first_before_the_second(true), count);
}

}  // namespace
}  // namespace fusion
