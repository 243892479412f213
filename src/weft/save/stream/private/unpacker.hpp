#pragma once

// The receiving end of a `Packer`. It keeps its working memory from one call to the next.

#include <functional>
#include <span>
#include <vector>

#include <weft/save/stream/private/packed_types.hpp>
#include <weft/seams/detail/relocation.hpp>

namespace weft::detail::saving {

class Unpacker {
public:
    Unpacker(PackedTypes& types, const LoadLimits& limits) : types_(types), limits_(limits) {}

    Result<std::vector<Entity>> unpack(World& to, Bytes bytes);
    Result<> unpack_copies(World& to, Bytes bytes, std::span<Entity> copies,
                           std::span<const UntypedValue> arrays);

private:
    /// What goes with a decoded value. Its place among those of its type stands for its address until all
    /// are decoded.
    struct Arrival {
        const PackedType* type;
        std::size_t place;
        ChangeAge age;
    };

    /// Makes the reader fail unless the number is that of a type of this category.
    PackedType* read_type(ByteReader& in, std::uint64_t number, Category category);
    bool read_value(Decoding& from, PackedType& type, const std::function<Entity(Entity)>& remap) const;
    /// Fills `values_`, `arrivals_` and `ends_`, and with `handles` also `links_`.
    Result<> decode(const ByteReader& in, std::size_t count, const Roll& originals,
                    std::span<const Entity> handles);
    [[nodiscard]] std::size_t start_of(std::size_t index) const;
    [[nodiscard]] std::span<const MergeValue> values_of(std::size_t index) const;
    void age(const Relocation& relocation, std::size_t index, Entity entity) const noexcept;
    /// Brings a living copy's values up to date. False if it has to gain or lose a component too.
    bool overwrite(const Relocation& relocation, const World& to, std::size_t index, Entity copy);
    Result<> reshape_and_spawn(const Relocation& relocation, World& to, std::span<Entity> copies,
                               std::span<const UntypedValue> arrays, std::string_view call);
    void drop_arrivals() noexcept;

    PackedTypes& types_;
    LoadLimits limits_;
    /// The types that the copies follow, and those of them that copies are about to lose.
    std::vector<const PackedType*> followed_;
    std::vector<const TypeInfo*> lost_;
    /// The decoded values of all entities, with an `Arrival` for each, and where those of each entity end.
    std::vector<MergeValue> values_;
    std::vector<Arrival> arrivals_;
    std::vector<std::size_t> ends_;
    std::vector<MergeLink> links_;
};

}  // namespace weft::detail::saving
