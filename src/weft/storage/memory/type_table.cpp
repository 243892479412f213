// The hash table behind the maps, with linear probing, and the matching of types across binaries. Two records
// are taken for one type only if their name is unambiguous, and they must then agree on size, alignment and
// traits.

#include <weft/storage/memory/detail/type_table.hpp>

#include <string>

#include <weft/base/error.hpp>
#include <weft/reflect/private/defined_type.hpp>

namespace weft::detail {
namespace {

// Nearly empty, so that nearly every key is at its home.
constexpr std::size_t entries_per_key = 8;
constexpr std::size_t first_size = 64;

void check_agreement(const TypeInfo& known, const TypeInfo& type) {
    if (known.defined != nullptr && !same_definition(known, type)) {
        fail({"Two worlds disagree on ", type.name,
              ": its size, alignment, traits, fields, callbacks or context differ. Give define_type() the "
              "same "
              "definition in both, or choose another name."});
    }
    if (known.size != type.size || known.alignment != type.alignment) {
        fail({"Two binaries disagree on ", type.name, ": its size is ", std::to_string(known.size),
              " in one and ", std::to_string(type.size), " in the other, with alignments ",
              std::to_string(known.alignment), " and ", std::to_string(type.alignment),
              ". Build the host and its plugins from the same definition."});
    }
    if (known.traits != type.traits) {
        fail({"Two binaries disagree on the traits of ", type.name,
              ". Specialise weft::traits in the header that defines the type."});
    }
}

}  // namespace

AddressMap::AddressMap(Memory& memory)
    : entries_(first_size, &memory), mask_(first_size - 1), added_(&memory) {}

void* AddressMap::probe(const void* key, std::uint64_t hash) const noexcept {
    while (home(hash).key != nullptr && home(hash).key != key) ++hash;
    return home(hash).value;
}

void AddressMap::place(Entry entry, std::uint64_t hash) noexcept {
    while (home(hash).key != nullptr) ++hash;
    entries_[hash & mask_] = entry;
}

void AddressMap::add(const void* key, std::uint64_t hash, void* value) {
    reserve_one(added_);
    if ((added_.size() + 1) * entries_per_key > entries_.size()) {
        entries_ = Vector<Entry>(entries_.size() * 2, entries_.get_allocator());
        mask_ = entries_.size() - 1;
        for (const auto& [entry, its_hash] : added_) place(entry, its_hash);
    }
    added_.push_back({{key, value}, hash});
    place({key, value}, hash);
}

void* TypeMap::search(const TypeInfo& type) const {
    if (void* exact = probe(&type, type.name_hash)) return exact;
    const auto each_namesake = [&](auto visit) {
        each_named(type.name, type.name_hash, visit);
        if (type.rtti == nullptr || type.binary == only_binary_) return;
        for (const auto& [key, value] : templates_) {
            const auto& known = *static_cast<const TypeInfo*>(key);
            if (same_name(known, type)) visit(known, value);
        }
    };
    void* match = nullptr;
    bool ambiguous = false;
    each_namesake([&](const TypeInfo& known, void* value) {
        if (same_type(known, type)) match = value;
    });
    if (match == nullptr) return nullptr;
    each_namesake([&](const TypeInfo& known, void* value) {
        // Either the name has two meanings over there, or another type of this binary has taken it.
        ambiguous = ambiguous || (same_type(known, type) ? value != match : value == match);
    });
    if (ambiguous) {
        fail({"The type name ", type.name, " is ambiguous: a host and its plugins match types by name, and ",
              "this world has met two types of that name in one binary. Give each a name of its own."});
    }
    each_namesake([&](const TypeInfo& known, void* value) {
        if (value == match) check_agreement(known, type);
    });
    return match;
}

void TypeMap::add(const TypeInfo& type, void* value) {
    if (type.rtti != nullptr) reserve_one(templates_);
    AddressMap::add(&type, type.name_hash, value);
    if (type.rtti == nullptr) return;
    only_binary_ = templates_.empty() || only_binary_ == type.binary ? type.binary : nullptr;
    templates_.push_back({&type, value});
}

void* TypeMap::learn(const TypeInfo& type) {
    if (void* exact = AddressMap::find(&type, type.name_hash)) return exact;
    void* value = search(type);
    if (value != nullptr) add(type, value);
    return value;
}

}  // namespace weft::detail
