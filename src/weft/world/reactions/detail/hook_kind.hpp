#pragma once

// Hooks, rules and signal handlers are all kept and called in one way. This tells them apart.

#include <cstdint>

namespace weft::detail {

/// When a handler is called. Those up to `validate` are about components.
enum class HookKind : std::uint8_t { add, set, remove, match, unmatch, validate, link, unlink, signal };

}  // namespace weft::detail
