#pragma once

// A type with a sequence that is not contiguous and a field that has no address. No macro describes either,
// so its description is written by hand.

#include <cstdint>
#include <list>

#include <weft/reflect/fields.hpp>

namespace unusual_places {

struct Stops : std::list<std::int16_t> {
    using list::list;
};

inline const weft::detail::Description& weft_describe(weft::detail::Exactly<Stops> /*type*/) {
    using weft::detail::Description;
    static const Description description = [] {
        Description type = weft::detail::describe_as<Stops>(weft::detail::Shape::vector);
        type.element = weft::detail::description_of<std::int16_t>;
        type.count = [](const void* stops) { return static_cast<const Stops*>(stops)->size(); };
        type.resize = [](void* stops, std::size_t count) { static_cast<Stops*>(stops)->resize(count); };
        type.visit = [](void* stops, void* context, Description::VisitEntry visitor) {
            for (std::int16_t& stop : *static_cast<Stops*>(stops)) visitor(context, nullptr, &stop);
        };
        return type;
    }();
    return description;
}

struct Train {
    Stops stops;
    /// The low four bits are the field "gear", from -8 to 7. No field covers the others.
    std::uint8_t packed = 0xA0;

    friend bool operator==(const Train&, const Train&) = default;
};

inline const weft::detail::Description& weft_describe(weft::detail::Exactly<Train> /*type*/) {
    using weft::detail::description_of;
    static constexpr weft::detail::BitField gear{
        .width = 4,
        .get = [](const void* train) -> std::uint64_t {
            return (std::uint64_t{static_cast<const Train*>(train)->packed & 15U} ^ 8U) - 8;
        },
        .set =
            [](void* train, std::uint64_t bits) {
                std::uint8_t& packed = static_cast<Train*>(train)->packed;
                packed = static_cast<std::uint8_t>((packed & 0xF0U) | (bits & 15U));
            }};
    static constexpr weft::detail::Field fields[] = {
        {},
        {"stops", description_of<Stops>,
         [](void* train) -> const void* { return &static_cast<Train*>(train)->stops; }},
        {"gear", description_of<std::int8_t>, nullptr, &gear}};
    static constexpr auto description = weft::detail::describe_record<Train>(fields);
    return description;
}

/// The same fields as a `Train`, each in an ordinary place.
struct PlainTrain {
    std::vector<std::int16_t> stops;
    std::int8_t gear = 0;
};
WEFT_FIELDS(PlainTrain, stops, gear);

}  // namespace unusual_places
