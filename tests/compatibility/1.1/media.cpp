// What 1.1 added to weft::media.

#include <cstdint>

#include <weft/media.hpp>

#include "../1.0/check.hpp"

namespace proof {
namespace {

CASE(an_asset_has_a_texture_id_of_either_type) {
    const weft::media::AssetName name{"icon"};
    CHECK(name.ui_texture<void*>() == name.ui_texture());
    CHECK(name.ui_texture<std::uint64_t>() == reinterpret_cast<std::uintptr_t>(name.ui_texture()));
}

}  // namespace
}  // namespace proof
