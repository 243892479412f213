#pragma once

// A game whose systems are lambdas and objects given as template arguments. Weft 1.0 wrote the saves in
// saves-1.0 after three steps of it, built by g++ 12 and by clang 19, so its scopes must stay as they are.

#include <weft/save.hpp>
#include <weft/weft.hpp>

namespace lambda_game {

struct Total {
    int value = 0;
};
WEFT_FIELDS(Total, value);

/// Adds `step` to what the system remembers, and that to the total.
inline void count(weft::Local<int> kept, weft::Res<Total> total, int step) {
    total->value += * kept += step;
}

inline constexpr auto in_a_namespace = [](weft::Local<int> kept, weft::Res<Total> total) {
    count(kept, total, 1);
};

struct Counter {
    int step;
    void operator()(weft::Local<int> kept, weft::Res<Total> total) const { count(kept, total, step); }
};

constexpr struct {
    void operator()(weft::Local<int> kept, weft::Res<Total> total) const { count(kept, total, 1'000'000); }
} of_no_class;

static void set_up(weft::Schedule& schedule) {
    constexpr weft::Stage stage = weft::stage::fixed_update;
    schedule.add<in_a_namespace>(stage);
    schedule.add<[](weft::Local<int> kept, weft::Res<Total> total) { count(kept, total, 10); }>(stage);
    schedule.add<[](weft::Local<int> kept, weft::Res<Total> total) { count(kept, total, 100); }>(stage);
    schedule.add<Counter{1000}>(stage);
    schedule.add<+in_a_namespace>(stage);
    schedule.add<of_no_class>(stage);
}

inline weft::Schema schema() {
    weft::Schema all;
    all.resource<Total>("total");
    all.local<int>("int");
    return all;
}

}  // namespace lambda_game
