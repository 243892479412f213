#pragma once

// The front header of `weft::save`: saves, prefabs, streaming, hashes, diffs and the replay check. It
// includes the core. Link with `weft::save`, and see docs/saves.md.

#include <weft/base/detail/hide_macros.inl>
// Nothing below sees those macros.
#include <weft/save/codec/encoding.hpp>
#include <weft/save/compare/compare.hpp>
#include <weft/save/fingerprint.hpp>
#include <weft/save/io/options.hpp>
#include <weft/save/prefab/definitions.hpp>
#include <weft/save/prefab/prefab.hpp>
#include <weft/save/prefab/transfer.hpp>
#include <weft/save/saves.hpp>
#include <weft/save/schema/schema.hpp>
#include <weft/save/stream/packer.hpp>
#include <weft/save/stream/parcel.hpp>
#include <weft/weft.hpp>
// The program has its macros back from here on.
#include <weft/base/detail/restore_macros.inl>
