// Turning one value into a new buffer of bytes, and those bytes into a new value. The plain value is a vector
// of positions, and the nested one a vector of units that own strings and vectors. The checksum is over the
// value that the bytes decode to.
#pragma once

#include <optional>
#include <string>

#include "harness/components.hpp"
#include "harness/harness.hpp"

namespace bench::encoding {

inline const Target twice_memcpy{.ratio = 0.5, .against = "arrays memcpy"};
inline const Target as_cereal{.ratio = 1, .against = "cereal"};

inline const Row encode_plain{.position = 72,
                              .name = "encode_plain",
                              .title = "encode plain values in bulk",
                              .unit = "value",
                              .targets = {twice_memcpy}};
inline const Row decode_plain{.position = 72,
                              .name = "decode_plain",
                              .title = "decode plain values in bulk",
                              .unit = "value",
                              .targets = {twice_memcpy}};
inline const Row encode_nested{.position = 72,
                               .name = "encode_nested",
                               .title = "encode nested values",
                               .unit = "value",
                               .sizes = {small},
                               .targets = {as_cereal}};
inline const Row decode_nested{.position = 72,
                               .name = "decode_nested",
                               .title = "decode nested values",
                               .unit = "value",
                               .sizes = {small},
                               .targets = {as_cereal}};

struct Item {
    std::string name;
    std::uint32_t count = 0;
    float weight = 0;
};

struct Unit {
    std::string name;
    Position position{};
    Health health{};
    bool selected = false;
    std::optional<std::uint64_t> target{};
    std::vector<Position> route{};
    std::vector<Item> items{};
};

using Plain = std::vector<Position>;
using Nested = std::vector<Unit>;

inline void fill(Plain& values, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) values.push_back(position(i));
}

inline void fill(Nested& units, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
        Unit& unit = units.emplace_back(
            Unit{std::string{"unit "}.append(std::to_string(i)), position(i), health(i), i % 3 == 0});
        if (i % 2 == 0) unit.target = i;
        fill(unit.route, i % 8);
        for (std::uint32_t item = 0; item < i % 4; ++item) unit.items.push_back({"potion", item, 0.5F});
    }
}

inline std::uint64_t checksum_of(const Plain& values) {
    Checksum sum;
    for (std::size_t i = 0; i < values.size(); ++i) sum.add(i, values[i]);
    return sum.value();
}

inline std::uint64_t checksum_of(const Nested& units) {
    const std::hash<std::string> hash;
    Checksum sum;
    for (const Unit& unit : units) {
        sum.add(hash(unit.name), unit.position, unit.health, unit.selected, unit.target.value_or(1),
                checksum_of(unit.route));
        for (const Item& item : unit.items)
            sum.add(hash(unit.name), hash(item.name), item.count, item.weight);
    }
    return sum.value();
}

/// `Library` has `encode(value, bytes)` and `decode(bytes, value)`, which replace their second argument.
template <class Library, class T, bool Decodes>
class Coding : public Trial {
public:
    explicit Coding(std::size_t count) {
        fill(value_, count);
        Library::encode(value_, bytes_);
    }
    void run() override { Decodes ? Library::decode(bytes_, decoded_) : Library::encode(value_, bytes_); }
    std::uint64_t checksum() override {
        if (!Decodes) Library::decode(bytes_, decoded_);
        return checksum_of(decoded_);
    }

private:
    T value_;
    typename Library::Bytes bytes_;
    T decoded_;
};

}  // namespace bench::encoding
