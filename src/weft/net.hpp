#pragma once

// The front header of `weft::net`: rollback netcode for a game with fixed steps. It includes the core and
// `weft::save`. Link with `weft::net`, and see docs/multiplayer.md.

#include <weft/base/detail/hide_macros.inl>
// Nothing below sees those macros.
#include <weft/net/game/events.hpp>
#include <weft/net/game/inputs.hpp>
#include <weft/net/game/stats.hpp>
#include <weft/net/session/options.hpp>
#include <weft/net/session/session.hpp>
#include <weft/net/session/sync_test.hpp>
#include <weft/net/transport/simulated_network.hpp>
#include <weft/net/transport/transport.hpp>
#include <weft/net/transport/udp.hpp>
#include <weft/net/wire/key.hpp>
#include <weft/save.hpp>
#include <weft/world/event_record.hpp>
// The program has its macros back from here on.
#include <weft/base/detail/restore_macros.inl>
