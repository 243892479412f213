#pragma once

// Passes the user's callback to a search that is compiled once, in the library. It owns nothing and allocates
// nothing, so it must not outlive the call that made it.

#include <type_traits>

namespace weft::detail {

/// Refers to a callable that returns nothing, or false to stop.
template <class... Arguments>
class Visitor {
public:
    template <class Fn>
    explicit Visitor(Fn* fn)
        : fn_(const_cast<void*>(static_cast<const void*>(fn))),
          call_([](void* erased, Arguments... arguments) {
              Fn& visit = *static_cast<Fn*>(erased);
              if constexpr (std::is_void_v<decltype(visit(arguments...))>) {
                  return visit(arguments...), true;
              } else {
                  return static_cast<bool>(visit(arguments...));
              }
          }) {}

    bool operator()(Arguments... arguments) const { return call_(fn_, arguments...); }

private:
    void* fn_;
    bool (*call_)(void*, Arguments...);
};

}  // namespace weft::detail
