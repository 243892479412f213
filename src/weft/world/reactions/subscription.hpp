#pragma once

// The owner's end of a connected hook, rule or signal handler. The world owns the handler and this holds only
// a weak pointer to it, so either may be destroyed first.

#include <memory>

namespace weft {
namespace detail {
struct Handler;
}

/// Keeps a hook, rule or signal handler connected for as long as it lasts. It may outlive its world.
class [[nodiscard]] Subscription {
public:
    /// Connected to nothing.
    Subscription() = default;
    /// @private Hooks and signals return these.
    explicit Subscription(std::weak_ptr<detail::Handler> handler) : handler_(std::move(handler)) {}
    /// Takes over the connection.
    Subscription(Subscription&& other) noexcept = default;
    /// Disconnects, and takes over the other's connection.
    Subscription& operator=(Subscription&& other) noexcept;
    /// Disconnects.
    ~Subscription();

    /// Stops the calls. A handler may disconnect itself while it runs.
    void disconnect() noexcept;
    /// Leaves the handler connected for as long as the world lasts.
    void detach() noexcept { handler_.reset(); }
    /// Whether this subscription still keeps a handler connected.
    [[nodiscard]] bool connected() const noexcept { return !handler_.expired(); }

private:
    std::weak_ptr<detail::Handler> handler_;
};

}  // namespace weft
