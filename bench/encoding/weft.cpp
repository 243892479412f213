#include "encoding/scenario.hpp"
#include "save/described.hpp"

namespace bench::encoding {

WEFT_FIELDS(Item, name, count, weight);
WEFT_FIELDS(Unit, name, position, health, selected, target, route, items);

namespace {

struct Weft {
    using Bytes = std::vector<std::byte>;

    template <class T>
    static void encode(const T& value, Bytes& bytes) {
        bytes = Bytes{};
        bytes = weft::encode(value);
    }
    template <class T>
    static void decode(const Bytes& bytes, T& value) {
        value = T{};
        value = weft::decode<T>(bytes).value();
    }
};

const Enter<Coding<Weft, Plain, false>> weft_encode_plain{encode_plain, "Weft"};
const Enter<Coding<Weft, Plain, true>> weft_decode_plain{decode_plain, "Weft"};
const Enter<Coding<Weft, Nested, false>> weft_encode_nested{encode_nested, "Weft"};
const Enter<Coding<Weft, Nested, true>> weft_decode_nested{decode_nested, "Weft"};

}  // namespace
}  // namespace bench::encoding
