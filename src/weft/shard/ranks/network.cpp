// The ballot of an exchange holds the rank if it has failed, and the call twice, once negated. The least of
// each then gives the first rank that failed, and shows whether all ranks are in the same call.

#include <weft/shard/ranks/private/network.hpp>

#include <array>
#include <chrono>
#include <limits>
#include <new>
#include <span>
#include <string_view>

namespace weft::detail::sharding {
namespace {

constexpr int nobody = std::numeric_limits<int>::max();

std::string_view name_of_call(int call) {
    constexpr std::array<std::string_view, 10> names{"destroyed its Cluster",
                                                     "left Cluster::together()",
                                                     "began a Simulation",
                                                     "resumed a Simulation",
                                                     "called step()",
                                                     "was balancing",
                                                     "called gather() or sum()",
                                                     "called broadcast()",
                                                     "called hash()",
                                                     "called checkpoint()"};
    return names[static_cast<std::size_t>(call)];
}

}  // namespace

double steady_seconds() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

Result<> attempt(const std::function<Result<>()>& work) {
#ifdef __cpp_exceptions
    try {
        return work();
    } catch (const std::bad_alloc&) {
        return Error{"there is not enough memory."};
    } catch (const std::exception& error) {
        return Error{error.what()};
    } catch (...) {
        return Error{"something was thrown that is not a std::exception."};
    }
#else
    return work();
#endif
}

Network::~Network() {
    std::vector<Packet> none;
    if (wire_ && !ended_ && wire_->is_open()) static_cast<void>(exchange(Call::leave, none, {}));
}

Result<> Network::exchange(Call call, std::vector<Packet>& packets, const Result<>& own) {
    if (!own) packets.clear();
    if (!wire_) return own;
    for (const Packet& packet : packets) bytes_sent += packet.rank != rank() ? packet.bytes.size() : 0;
    Ballot ballot{own ? nobody : static_cast<int>(rank()), static_cast<int>(call), -static_cast<int>(call)};
    const double start = steady_seconds();
    packets = wire_->exchange(packets, ballot);
    seconds_exchanging += steady_seconds() - start;

    const auto [failed, first_call, negated_last_call] = ballot;
    Result<> verdict;
    if (failed != nobody) {
        const std::string_view text = own ? std::string_view{} : own.error().message;
        const std::span<const std::byte> spelled = std::as_bytes(std::span{text});
        std::vector<std::byte> bytes(spelled.begin(), spelled.end());
        wire_->broadcast(bytes, static_cast<std::size_t>(failed));
        const std::string_view message{reinterpret_cast<const char*>(bytes.data()), bytes.size()};
        // An error that has been shared before names its rank already.
        const bool is_named = size() == 1 || message.starts_with("rank ");
        verdict =
            Error{is_named ? std::string{message} : join({"rank ", std::to_string(failed), ": ", message})};
    }
    if (first_call == -negated_last_call) return verdict;
    ended_ = !verdict ? verdict.error()
                      : Error{join({"the ranks have gone different ways: one ", name_of_call(first_call),
                                    " while another ", name_of_call(-negated_last_call),
                                    ". Every rank must make the same collective calls, in the same order."})};
    return *ended_;
}

Result<> Network::round(Call call, std::vector<Packet>& packets, const Work& work) {
    if (ended_) return *ended_;
    const Result<> own = attempt(work);
    // The work may have made rounds of its own.
    if (ended_) return *ended_;
    return exchange(call, packets, own);
}

Result<> Network::agree(Call call, const Work& work) {
    std::vector<Packet> none;
    return round(call, none, work);
}

Result<> Network::share(Call call, std::vector<std::byte>& bytes, const Work& work) {
    Result<> verdict = agree(call, work);
    if (verdict && wire_) wire_->broadcast(bytes, 0);
    return verdict;
}

}  // namespace weft::detail::sharding
