#pragma once

// A type with a sequence that is not contiguous and a field that has no address.

#include <cstdint>
#include <list>
#include <vector>

#include <weft/reflect/fields.hpp>

namespace unusual_places {

using Stops = std::list<std::int16_t>;

struct Train {
    Stops stops;
    std::int8_t gear : 4 = 0;

    friend bool operator==(const Train&, const Train&) = default;
};
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wconversion"  // For the bit-fields: see docs/saves.md.
WEFT_FIELDS(Train, stops, gear);
#pragma GCC diagnostic pop

/// The same fields as a `Train`, each in an ordinary place.
struct PlainTrain {
    std::vector<std::int16_t> stops;
    std::int8_t gear = 0;
};
WEFT_FIELDS(PlainTrain, stops, gear);

}  // namespace unusual_places
