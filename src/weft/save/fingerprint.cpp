// Each part of a fingerprint is the hash of a few bytes. Those of a type are the layout that a binary save
// would carry for it, so a fingerprint knows types by their schema's names alone, as saves do.

#include <weft/save/fingerprint.hpp>

#include <algorithm>
#include <bit>

#include <xxhash.h>

#include <weft/base/version.hpp>
#include <weft/save/schema/private/catalog.hpp>
#include <weft/schedule/schedule.hpp>

namespace weft::detail::saving {
namespace {

std::uint64_t hash_of_listing(const Listing& listing) {
    std::vector<std::byte> bytes;
    ByteWriter out{bytes};
    out.count(listing.version);
    const Traits traits = listing.type->traits;
    const LinkTraits link = listing.link;
    for (const bool trait : {traits.sparse, traits.tracked, traits.switchable, traits.hides,
                             link.despawn_sources, link.acyclic, link.many, link.symmetric}) {
        out.count(trait ? 1 : 0);
    }
    if (listing.codec) listing.codec->layout().write(out);
    return XXH3_64bits(bytes.data(), bytes.size());
}

}  // namespace

std::vector<TypeHash> Fingerprint::operator()(const Schema& schema, const Schedule& schedule) const {
    std::vector<TypeHash> parts{{"release of Weft", WEFT_VERSION},
                                {"step length", std::bit_cast<std::uint64_t>(schedule.fixed_step())}};
    const Catalog& catalog = catalog_of(schema);
    for (std::size_t number = 0; number < category_count; ++number) {
        const auto category = static_cast<Category>(number);
        for (const std::string_view name : catalog.names(category)) {
            const Listing* listing = catalog.find(category, name);
            if (listing != nullptr && listing->is_state())
                parts.push_back({join({name_of(category), " ", name}), hash_of_listing(*listing)});
        }
    }
    std::string order;
    for (const SystemInfo& system : schedule.systems()) {
        if (!system.enabled || family_of(system.stage) != Family::fixed_update) continue;
        const std::string_view stage = system.stage.name();
        parts.push_back({"system " + system.name, XXH3_64bits(stage.data(), stage.size())});
        order += system.name + '\0';
    }
    parts.push_back({"order of systems", XXH3_64bits(order.data(), order.size())});
    std::ranges::sort(parts, {}, &TypeHash::name);
    return parts;
}

}  // namespace weft::detail::saving
