#pragma once

// A type from `define_type` whose values are counted references, as a language binding would keep.

#include <cstring>
#include <memory>
#include <string>

#include <weft/weft.hpp>

namespace support {

/// What a value of the type holds.
struct Reference {
    int* object = nullptr;
};

/// Makes objects, and counts those that are left.
struct Heap {
    [[nodiscard]] Reference make(int number) {
        const Reference made{new int{number}};
        ++living;
        return made;
    }

    int living = 0;
    int copies = 0;
};

/// A copy of a value is a new object with the same number.
inline weft::TypeDefinition object_type(std::string name, std::shared_ptr<Heap> heap,
                                        weft::Traits traits = {}) {
    return {.name = std::move(name),
            .size = sizeof(Reference),
            .alignment = alignof(Reference),
            .traits = traits,
            .copy =
                [](void* context, void* place, const void* from) {
                    Heap& its = *static_cast<Heap*>(context);
                    ::new (place) Reference{its.make(*static_cast<const Reference*>(from)->object)};
                    ++its.copies;
                },
            .destroy =
                [](void* context, void* value) {
                    delete static_cast<Reference*>(value)->object;
                    --static_cast<Heap*>(context)->living;
                },
            .context = std::move(heap)};
}

/// The number in the object that a value refers to.
inline int number_in(const void* value) {
    return *static_cast<const Reference*>(value)->object;
}

/// A type of plain bytes that hold an `int`.
inline weft::TypeDefinition int_type(std::string name, weft::Traits traits = {}) {
    return {.name = std::move(name), .size = sizeof(int), .alignment = alignof(int), .traits = traits};
}

/// The `int` that a value consists of.
inline int int_at(const void* value) {
    int number = 0;
    std::memcpy(&number, value, sizeof number);
    return number;
}

}  // namespace support
