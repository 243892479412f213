// Unpacking decodes everything first, so that malformed bytes are refused before the world changes.

#include <weft/save/stream/private/unpacker.hpp>

#include <map>

#include <weft/seams/detail/exchange.hpp>

namespace weft::detail::saving {

Result<std::vector<Entity>> Unpacker::unpack(World& to, Bytes bytes) {
    constexpr std::string_view call = "Packer::unpack()";
    const Relocation relocation{to, call};
    const Finally tidy{[&] { drop_arrivals(); }};
    ByteReader in{bytes};
    in.require(in.count() == 0);
    const std::size_t count = in.length(types_.hold_handles ? handle_size + 1 : 1);
    if (count > limits_.max_entities) return Error{too_many_entities(limits_)};
    std::vector<Entity> originals(types_.hold_handles ? count : 0);
    for (Entity& original : originals) original = Entity::from_bits(in.number(handle_size));
    std::vector<Entity> handles = upcoming_handles(to, count, call);
    if (const Result<> read = decode(in, count, Roll{originals}, handles); !read) return read.error();

    std::vector<std::span<const MergeValue>> entities(count);
    for (std::size_t index = 0; index < count; ++index) entities[index] = values_of(index);
    if (auto refusal = merge(to, entities, links_)) return Error{std::move(*refusal)};
    for (std::size_t index = 0; index < count; ++index) age(relocation, index, handles[index]);
    return handles;
}

Result<> Unpacker::unpack_copies(World& to, Bytes bytes, std::span<Entity> copies,
                                 std::span<const UntypedValue> arrays) {
    constexpr std::string_view call = "Packer::unpack_copies()";
    const Relocation relocation{to, call};
    const Finally tidy{[&] { drop_arrivals(); }};
    for (const Entity copy : copies) {
        if (copy && !to.alive(copy))
            fail({call, ": the copy ", to_string(copy), " is dead. Give a null handle for a new one."});
    }
    ByteReader in{bytes};
    followed_.clear();
    for (std::size_t left = in.length(); left != 0 && in.ok(); --left) {
        const PackedType* type = read_type(in, in.count(), Category::component);
        if (in.require(std::ranges::count(followed_, type) == 0)) followed_.push_back(type);
    }
    in.require(in.count() == copies.size());
    if (Result<> read = decode(in, copies.size(), Roll{{}}, {}); !read) return read;

    if (Result<> spawned = reshape_and_spawn(relocation, to, copies, arrays, call); !spawned) return spawned;
    for (std::size_t index = 0; index < copies.size(); ++index) age(relocation, index, copies[index]);
    return {};
}

PackedType* Unpacker::read_type(ByteReader& in, std::uint64_t number, Category category) {
    if (!in.require(number - 1 < types_.all.size())) return nullptr;
    PackedType& type = types_.all[static_cast<std::size_t>(number - 1)];
    return in.require(type.listing->category == category) ? &type : nullptr;
}

bool Unpacker::read_value(Decoding& from, PackedType& type,
                          const std::function<Entity(Entity)>& remap) const {
    const Codec& codec = *type.listing->codec;
    if (codec.type().size == 0) return append_default(type.arriving), true;
    if (ByteReader trial = from.in; !from.in.require(codec.layout().skip(trial, 1, limits_.max_depth)))
        return false;
    from.remap = type.holds_handles ? &remap : nullptr;
    return codec.decode(from, 1, type.arriving);
}

Result<> Unpacker::decode(const ByteReader& in, std::size_t count, const Roll& originals,
                          std::span<const Entity> handles) {
    if (in.rest().size() > limits_.max_bytes) return Error{too_large(limits_)};
    // No entity has generation zero. Dead handles stay distinct, since they may be the keys of a map.
    std::map<Entity, Entity> dead;
    const std::function<Entity(Entity)> remap = [&](Entity old) {
        if (const std::size_t* place = originals.place_of(old)) return handles[*place];
        return old ? dead.try_emplace(old, Entity::from_bits(dead.size() + 1)).first->second : old;
    };
    Budget budget{limits_.max_memory};
    Decoding from{in, budget};
    const auto refusal = [&] {
        return Error{!from.error.empty() ? from.error
                                         : "the bytes are damaged, or were packed in another way or with "
                                           "another schema."};
    };
    for (std::size_t index = 0; index < count; ++index) {
        for (std::uint64_t code = from.in.count(); code != 0; code = from.in.count()) {
            PackedType* type = read_type(from.in, code / 2, Category::component);
            if (type == nullptr) return refusal();
            ChangeAge age;
            if (type->listing->type->traits.tracked) age = {from.in.count(), from.in.count()};
            const auto earlier = std::span{arrivals_}.subspan(ends_.empty() ? 0 : ends_.back());
            if (std::ranges::count(earlier, type, &Arrival::type) != 0 || !read_value(from, *type, remap))
                return refusal();
            arrivals_.push_back({type, type->arriving.size() - 1, age});
            values_.push_back({type->listing->type, nullptr, code % 2 != 0});
        }
        ends_.push_back(values_.size());
    }
    std::vector<Arrival> link_data;
    while (!handles.empty() && !from.in.rest().empty()) {
        PackedType* kind = read_type(from.in, from.in.count(), Category::link);
        const Entity source = handles[static_cast<std::size_t>(from.in.count_up_to(count - 1))];
        const Entity target = handles[static_cast<std::size_t>(from.in.count_up_to(count - 1))];
        if (kind == nullptr) return refusal();
        const LinkTraits its_traits = kind->listing->link;
        if (its_traits.data && !read_value(from, *kind, remap)) return refusal();
        links_.push_back({kind->listing->type, its_traits, source, target});
        link_data.push_back({kind, kind->arriving.size() - 1, {}});
    }
    if (!from.in.finished()) return refusal();
    for (std::size_t at = 0; at < values_.size(); ++at)
        values_[at].value = value_at(arrivals_[at].type->arriving, arrivals_[at].place);
    for (std::size_t at = 0; at < links_.size(); ++at) {
        if (links_[at].traits.data)
            links_[at].value = value_at(link_data[at].type->arriving, link_data[at].place);
    }
    return {};
}

std::size_t Unpacker::start_of(std::size_t index) const {
    return index == 0 ? 0 : ends_[index - 1];
}
std::span<const MergeValue> Unpacker::values_of(std::size_t index) const {
    return std::span{values_}.subspan(start_of(index), ends_[index] - start_of(index));
}

void Unpacker::age(const Relocation& relocation, std::size_t index, Entity entity) const noexcept {
    for (std::size_t at = start_of(index); at < ends_[index]; ++at) {
        if (values_[at].type->traits.tracked)
            relocation.set_change_age(entity, *values_[at].type, arrivals_[at].age);
    }
}

bool Unpacker::overwrite(const Relocation& relocation, const World& to, std::size_t index, Entity copy) {
    const std::span<const MergeValue> values = values_of(index);
    bool fits = true;
    for (const MergeValue& value : values) fits = relocation.overwrite(copy, value) && fits;
    if (values.size() == followed_.size()) return fits;
    for (const PackedType* followed : followed_) {
        const TypeInfo* type = followed->listing->type;
        if (std::ranges::count(values, type, &MergeValue::type) != 0 || !to.has(copy, TypeId{type})) continue;
        lost_.push_back(type);
        fits = false;
    }
    return fits;
}

Result<> Unpacker::reshape_and_spawn(const Relocation& relocation, World& to, std::span<Entity> copies,
                                     std::span<const UntypedValue> arrays, std::string_view call) {
    const auto fresh = static_cast<std::size_t>(std::ranges::count(copies, Entity{}));
    std::vector<Values> extras;
    for (const UntypedValue& array : arrays) {
        const TypeInfo& type = info_of(array.type);
        if (array.value != nullptr ? !type.traits.copyable : !type.has_default())
            fail({call, ": a value of ", type.name, " cannot be made from what its array gives."});
        extras.emplace_back(*std::pmr::new_delete_resource(), &type).reserve(fresh);
    }
    // The spans point into these two, which therefore must not grow once they have begun to fill.
    std::vector<MergeValue> values;
    values.reserve(fresh * arrays.size() + (fresh != 0 ? values_.size() : 0));
    lost_.reserve(copies.size() * followed_.size());
    std::vector<std::span<const MergeValue>> entities;
    entities.reserve(fresh);
    std::vector<Exchange> exchanges;
    for (std::size_t index = 0; index < copies.size(); ++index) {
        if (const std::size_t first = lost_.size(); copies[index]) {
            if (!overwrite(relocation, to, index, copies[index]))
                exchanges.push_back({copies[index], std::span{lost_}.subspan(first), values_of(index)});
            continue;
        }
        const std::size_t first = values.size();
        values.insert(values.end(), values_of(index).begin(), values_of(index).end());
        for (std::size_t at = 0; at < arrays.size(); ++at) {
            const TypeInfo& type = *extras[at].type();
            if (const auto* array = static_cast<const std::byte*>(arrays[at].value)) {
                copy_values(type, extras[at].extend(), array + index * type.size, 1);
                extras[at].commit();
            } else {
                append_default(extras[at]);
            }
            values.push_back({&type, value_at(extras[at], extras[at].size() - 1)});
        }
        entities.push_back(std::span{values}.subspan(first));
    }
    if (FirstError thrown; !exchanges.empty()) {
        if (auto refusal = exchange_components(to, call, exchanges, thrown))
            return Error{std::move(*refusal)};
        thrown.rethrow();
    }
    if (fresh == 0) return {};
    const std::vector<Entity> handles = upcoming_handles(to, fresh, call);
    if (auto refusal = merge(to, entities, {})) return Error{std::move(*refusal)};
    auto next = handles.begin();
    for (Entity& copy : copies) copy = copy ? copy : *next++;
    return {};
}

void Unpacker::drop_arrivals() noexcept {
    for (PackedType& type : types_.all) type.arriving.clear();
    values_.clear();
    arrivals_.clear();
    ends_.clear();
    links_.clear();
    lost_.clear();
}

}  // namespace weft::detail::saving
