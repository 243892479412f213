// Decides whether two records from different binaries stand for one type. Also moves, copies and destroys
// values through their type's record, as plain bytes wherever the type allows it.

#include <weft/reflect/type.hpp>

#include <weft/base/error.hpp>
#include <weft/reflect/private/defined_type.hpp>

namespace weft::detail {

const TypeInfo& info_of(TypeId type) {
    if (!type) fail("A null TypeId was used. Test the result of find_type() first.");
    return *type.info_;
}

bool same_name(const TypeInfo& a, const TypeInfo& b) {
    if (a.stem_hash != b.stem_hash) return false;
    if (a.name_hash == b.name_hash && a.name == b.name) return true;
    // Within one binary, the linker has already merged the spellings of a type.
    return a.binary != b.binary && a.rtti != nullptr && b.rtti != nullptr &&
           std::strcmp(a.rtti->name(), b.rtti->name()) == 0;
}

bool same_type(const TypeInfo& a, const TypeInfo& b) {
    if (&a == &b) return true;
    if (!same_name(a, b)) return false;
    if (a.binary == nullptr || b.binary == nullptr) return a.binary == b.binary;
    return a.binary != b.binary;
}

LinkTraits link_traits_of(const TypeInfo& type) {
    return type.defined != nullptr ? type.defined->definition.link_traits : type.declared_link_traits();
}

void construct_values(const TypeInfo& type, void* place, std::size_t count) {
    if (count == 0 || type.size == 0) return;
    std::memset(place, 0, count * type.size);
    const void* original = type.defined != nullptr ? type.defined->definition.default_value : nullptr;
    if (original == nullptr && type.construct == nullptr) return;
    std::size_t done = 0;
    Finally undo{[&] { destroy_values(type, place, done); }};
    for (; done < count; ++done) {
        void* value = static_cast<std::byte*>(place) + done * type.size;
        if (original != nullptr) {
            copy_values(type, value, original, 1);
        } else {
            type.construct(value);
        }
    }
    undo.dismiss();
}

void move_value(const TypeInfo& type, void* place, void* from) {
    if (type.move != nullptr) {
        type.move(place, from, type);
    } else if (type.size != 0) {
        std::memcpy(place, from, type.size);
    }
}

void move_values(const TypeInfo& type, void* place, void* from, std::size_t count) noexcept {
    if (type.move == nullptr) return relocate_values(type, place, from, count);
    for (std::size_t offset = 0; offset < count * type.size; offset += type.size) {
        type.move(static_cast<std::byte*>(place) + offset, static_cast<std::byte*>(from) + offset, type);
    }
}

void relocate_values(const TypeInfo& type, void* place, void* from, std::size_t count) noexcept {
    if (count == 0 || type.size == 0) return;
    if (type.move == nullptr) {
        std::memmove(place, from, count * type.size);
        return;
    }
    for (std::size_t offset = 0; offset < count * type.size; offset += type.size) {
        void* original = static_cast<std::byte*>(from) + offset;
        type.move(static_cast<std::byte*>(place) + offset, original, type);
        if (type.destroy != nullptr) type.destroy(original, type);
    }
}

void copy_values(const TypeInfo& type, void* place, const void* from, std::size_t count) {
    if (count == 0 || type.size == 0) return;
    if (type.copy == nullptr) {
        std::memcpy(place, from, count * type.size);
        return;
    }
    std::size_t done = 0;
    Finally undo{[&] { destroy_values(type, place, done); }};
    for (; done < count; ++done) {
        const std::size_t offset = done * type.size;
        type.copy(static_cast<std::byte*>(place) + offset, static_cast<const std::byte*>(from) + offset,
                  type);
    }
    undo.dismiss();
}

void destroy_values(const TypeInfo& type, void* values, std::size_t count) noexcept {
    if (type.destroy == nullptr) return;
    for (std::size_t i = 0; i < count; ++i)
        type.destroy(static_cast<std::byte*>(values) + i * type.size, type);
}

}  // namespace weft::detail
