// Sorts datagrams by the few fields of a DTLS record that are in the clear (RFC 6347, sections 4.1
// and 4.2.2). They only choose which connection of Mbed TLS reads the datagram, and that checks everything.

#include <weft/net/wire/private/listener.hpp>

#include <algorithm>

namespace weft::detail::netcode {
namespace {

constexpr std::size_t most_hellos_in_a_frame = 128;
constexpr std::size_t most_callers = 64;
constexpr std::size_t most_callers_of_a_machine = 8;
constexpr std::size_t most_waiting_datagrams = 4;
constexpr std::size_t remembered_attempts = 512;
constexpr double handshake_seconds = 5;

/// After the record's header, that of the handshake message, and the version.
constexpr std::size_t random_offset = record_header + 12 + 2;

bool is_client_hello(ByteSpan datagram) {
    return datagram.size() >= random_offset + 32 && datagram[0] == handshake_record &&
           !is_encrypted(datagram) && datagram[record_header] == std::byte{1};
}

}  // namespace

bool Listener::take(const net::Address& from, ByteSpan datagram) {
    if (datagram[0] == data_record) return false;
    const auto caller =
        std::ranges::find_if(callers_, [&](const Caller& each) { return each.dtls->address() == from; });
    if (is_client_hello(datagram)) {
        Attempt attempt;
        std::ranges::copy(datagram.subspan(random_offset, attempt.size()), attempt.begin());
        if (caller == callers_.end() || caller->attempt != attempt) {
            greet(from, datagram, attempt);
            return true;
        }
    }
    if (caller == callers_.end()) return false;
    if (caller->answered && caller->inbox.size() < most_waiting_datagrams)
        caller->inbox.emplace_back(datagram.begin(), datagram.end());
    return true;
}

void Listener::greet(const net::Address& from, ByteSpan hello, const Attempt& attempt) {
    if (++hellos_this_frame_ > most_hellos_in_a_frame) return;
    if (std::ranges::find(completed_, attempt) != completed_.end()) return;
    if (!greeter_) greeter_ = std::make_unique<Dtls>(context_, from);
    if (!greeter_->greet(from, hello)) return;
    std::erase_if(callers_, [&](const Caller& each) { return each.dtls->address() == from; });
    const auto of_machine = std::ranges::count_if(
        callers_, [&](const Caller& each) { return each.dtls->address().machine == from.machine; });
    // One that finds no room repeats its hello.
    if (callers_.size() < most_callers && static_cast<std::size_t>(of_machine) < most_callers_of_a_machine)
        callers_.push_back({std::move(greeter_), attempt, context_.now});
}

std::vector<std::unique_ptr<Dtls>> Listener::work() {
    hellos_this_frame_ = 0;
    std::vector<std::unique_ptr<Dtls>> complete;
    // With a key, a turn may multiply on an elliptic curve, which takes about a millisecond.
    std::size_t turns = context_.keyed ? 1 : 8;
    for (std::size_t left = callers_.size(); left != 0 && turns != 0; --left) {
        Caller caller = std::move(callers_.front());
        callers_.pop_front();
        if (context_.now - caller.since > handshake_seconds) continue;
        auto state = Dtls::Handshake::going;
        if (!caller.answered || !caller.inbox.empty() || caller.dtls->is_due()) {
            --turns;
            caller.answered = true;
            if (caller.inbox.empty()) state = caller.dtls->shake({});
            for (const Bytes& datagram : std::exchange(caller.inbox, {})) {
                if (state == Dtls::Handshake::going) state = caller.dtls->shake(datagram);
            }
        }
        if (state == Dtls::Handshake::going) {
            callers_.push_back(std::move(caller));
        } else if (state == Dtls::Handshake::done) {
            if (completed_.size() == remembered_attempts) completed_.pop_front();
            completed_.push_back(caller.attempt);
            complete.push_back(std::move(caller.dtls));
        } else {
            has_failed_ = true;
        }
    }
    return complete;
}

}  // namespace weft::detail::netcode
