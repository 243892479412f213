#pragma once

// Streaming takes the components of some entities out of a world, and later puts them back. The entities
// themselves stay, so no handle or link breaks. The program keeps the bytes meanwhile, wherever it likes.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <weft/base/entity.hpp>
#include <weft/base/result.hpp>
#include <weft/query/stowed.hpp>
#include <weft/save/io/options.hpp>
#include <weft/save/schema/schema.hpp>

namespace weft {

class Parcel;
class World;

namespace detail::saving {

struct ParcelContents;

struct Stow {
    [[nodiscard]] std::vector<std::byte> operator()(World& world, const Schema& schema,
                                                    std::span<const Entity> entities) const;
};

struct Unstow {
    Result<> operator()(World& world, Parcel&& parcel) const;
};

}  // namespace detail::saving

/// The components of stowed entities, decoded and ready for `unstow`. It depends on no schema, bytes or
/// world, and may be handed from one thread to another.
///
/// @code
/// std::vector<std::byte> bytes = weft::stow(world, schema, region);
/// weft::Result<weft::Parcel> parcel = weft::read_parcel(schema, bytes);
/// weft::Result<> back = weft::unstow(world, std::move(*parcel));
/// @endcode
class Parcel {
public:
    /// @private Use `read_parcel`.
    explicit Parcel(std::unique_ptr<detail::saving::ParcelContents> contents);
    /// Takes the other's contents, and leaves it spent.
    Parcel(Parcel&& other) noexcept;
    /// Destroys its own values, takes the other's contents, and leaves it spent.
    Parcel& operator=(Parcel&& other) noexcept;
    /// Destroys the values that it still holds. No hook runs.
    ~Parcel();

    /// What `Stowed::hash` is for the entities that wait for this parcel. Zero once it is spent.
    [[nodiscard]] std::uint64_t hash() const;
    /// The entities that were stowed, in the order in which they return, including any that have died since.
    /// The span is good until the parcel is unstowed or destroyed. A spent parcel has none.
    [[nodiscard]] std::span<const Entity> entities() const;

private:
    friend detail::saving::Unstow;

    std::unique_ptr<detail::saving::ParcelContents> contents_;
};

/// `stow(world, schema, entities)` removes the components of a span of entities, and returns them as the
/// bytes of a parcel. The entities stay alive with their links, and get `Stowed`. `Name`, `Disabled` and
/// skipped components stay, and transient ones are removed for good.
///
/// It is a structural change, and happens whole or not at all. An entity that is dead, already stowed or
/// given twice is misuse, and so is a component that the schema does not know. If a hook throws, the bytes
/// are still returned, and the exception comes at the end of the world's next loop or run of hooks.
inline constexpr auto stow = detail::saving::Stow{};

/// Decodes what `stow` returned, and migrates it as a load would. Bytes that are cut short, damaged or past
/// the limits are refused. It touches no world, so any thread may call it; the types' constructors,
/// conversions and migrations run on that thread.
Result<Parcel> read_parcel(const Schema& schema, std::span<const std::byte> bytes,
                           const LoadOptions& options = {});

/// `unstow(world, std::move(parcel))` gives the entities of a parcel their components back and removes their
/// `Stowed`, and returns a `Result<>`. It passes over an entity that has died, and keeps a component that was
/// set meanwhile. It is a structural change, and leaves the parcel spent. A spent parcel is misuse.
///
/// It is refused if a living entity of the parcel is not waiting for this very parcel, or if a rule refuses a
/// value. Then neither the world nor the parcel has changed.
inline constexpr auto unstow = detail::saving::Unstow{};

}  // namespace weft
