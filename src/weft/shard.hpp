#pragma once

// The front header of `weft::shard`: one simulation as a grid of worlds, on threads and MPI ranks. It
// includes the core, `weft::save` and `weft::space`. Link with `weft::shard`, and see docs/tiles.md.

#include <weft/base/detail/hide_macros.inl>
// Nothing below sees those macros.
#include <weft/save.hpp>
#include <weft/shard/model/id.hpp>
#include <weft/shard/model/messages.hpp>
#include <weft/shard/model/model.hpp>
#include <weft/shard/model/tile.hpp>
#include <weft/shard/ranks/cluster.hpp>
#include <weft/shard/run/checkpoint.hpp>
#include <weft/shard/run/options.hpp>
#include <weft/shard/run/simulation.hpp>
#include <weft/space.hpp>
// The program has its macros back from here on.
#include <weft/base/detail/restore_macros.inl>
