#include <sstream>

#include <cereal/archives/binary.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>

#include "encoding/scenario.hpp"

namespace bench {

template <class Archive>
void serialize(Archive& archive, Position& value) {
    archive(value.x, value.y);
}
template <class Archive>
void serialize(Archive& archive, Health& value) {
    archive(value.points, value.maximum);
}

namespace encoding {

template <class Archive>
void serialize(Archive& archive, Item& item) {
    archive(item.name, item.count, item.weight);
}
template <class Archive>
void serialize(Archive& archive, Unit& unit) {
    archive(unit.name, unit.position, unit.health, unit.selected, unit.target, unit.route, unit.items);
}

namespace {

/// The bytes stay in their stream, so that they are never copied out of it or into it.
struct Cereal {
    using Bytes = std::stringstream;

    static void encode(const Nested& value, Bytes& bytes) {
        bytes = Bytes{};
        cereal::BinaryOutputArchive{bytes}(value);
    }
    static void decode(Bytes& bytes, Nested& value) {
        value = Nested{};
        bytes.seekg(0);
        cereal::BinaryInputArchive{bytes}(value);
    }
};

const Enter<Coding<Cereal, Nested, false>> cereal_encode{encode_nested, "cereal"};
const Enter<Coding<Cereal, Nested, true>> cereal_decode{decode_nested, "cereal"};

}  // namespace
}  // namespace encoding
}  // namespace bench
