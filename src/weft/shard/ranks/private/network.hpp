#pragma once

// Every collective call is made of rounds, and a round is local work followed by one exchange. A rank whose
// work fails still goes to that exchange, and says so there. So no rank ever waits for one that has given up,
// and all leave a round with the same verdict.

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <weft/base/result.hpp>
#include <weft/shard/ranks/private/wire.hpp>

namespace weft::detail::sharding {

/// The call that a round belongs to, so that ranks which have gone different ways find out. Two calls whose
/// rounds differ must not share one, or a rank could wait in a broadcast that the others never make.
enum class Call : std::uint8_t {
    leave,
    together,
    start,
    resume,
    step,
    balance,
    gather,
    broadcast,
    hash,
    checkpoint
};

/// Gives what `work` returns, or what it throws as a failure.
[[nodiscard]] Result<> attempt(const std::function<Result<>()>& work);

class Network {
public:
    using Work = std::function<Result<>()>;

    /// With no wire, this process is alone.
    explicit Network(std::unique_ptr<Wire> wire) : wire_(std::move(wire)) {}
    Network(const Network&) = delete;
    Network& operator=(const Network&) = delete;
    /// Tells the ranks that still wait for this one.
    ~Network();

    [[nodiscard]] std::size_t rank() const { return wire_ ? wire_->rank : 0; }
    [[nodiscard]] std::size_t size() const { return wire_ ? wire_->size : 1; }

    /// One round. `work` fills in the packets to send, and they are replaced by those that arrive.
    Result<> round(Call call, std::vector<Packet>& packets, const Work& work);
    /// A round that sends nothing.
    Result<> agree(Call call, const Work& work);
    /// A round, after which every rank has the bytes that rank 0 had at the end of its work.
    Result<> share(Call call, std::vector<std::byte>& bytes, const Work& work);

    /// What this rank has sent to others in rounds.
    std::uint64_t bytes_sent = 0;
    /// How long it has been in exchanges, which includes waiting for slower ranks.
    double seconds_exchanging = 0;

private:
    Result<> exchange(Call call, std::vector<Packet>& packets, const Result<>& own);

    std::unique_ptr<Wire> wire_;
    /// Why no more rounds can be made. All ranks learn that in the same round.
    std::optional<Error> ended_;
};

/// A steady clock, for measuring. No result depends on it.
[[nodiscard]] double steady_seconds();

}  // namespace weft::detail::sharding
