#pragma once

// What the parts of the random games share: the input of a turn, and the means to make order show in a hash.

#include <cstdint>

#include <weft/weft.hpp>

namespace replay {

struct Speed {
    float x = 0;
};
WEFT_FIELDS(Speed, x);

struct Input {
    std::uint64_t keys = 0;
};
WEFT_FIELDS(Input, keys);

using Keys = weft::Res<const Input>;
/// What a system has seen, and in which order. As a `Local` it is hashed, and keeps no other system waiting.
using Seen = weft::Local<std::uint64_t>;

inline void fold(std::uint64_t& seen, std::uint64_t value) {
    seen = weft::Random{seen ^ value}.next();
}

inline weft::Random dice(Keys input, std::uint64_t purpose, weft::Entity entity = {}) {
    return weft::Random::stream(input->keys, purpose, entity);
}

template <class... Filters>
void watch(weft::Query<weft::Entity, Filters...> query, Seen seen) {
    query.each([&](weft::Entity entity) { fold(*seen, entity.bits()); });
}

}  // namespace replay
