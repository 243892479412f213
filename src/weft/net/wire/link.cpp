// Acknowledgements describe all that has arrived, so any one of them is enough and none is ever sent again.
// Numbers on the wire have 16 bits. That is safe because DTLS refuses a packet that is more than 64 behind.

#include <weft/net/wire/private/link.hpp>

#include <algorithm>
#include <cmath>

namespace weft::detail::netcode {
namespace {

constexpr std::size_t largest_packet = net::max_datagram - dtls_overhead;
constexpr std::size_t largest_piece = 1000;
/// The most pieces of a stream that are on their way.
constexpr std::size_t window = 512;
constexpr std::size_t most_live_packets = 8;

constexpr std::uint8_t has_echo = 1;
constexpr std::uint8_t has_bulk_acks = 2;
constexpr std::uint8_t is_closing = 4;

/// At 60 steps a second there is news before this has passed, so copies and acks need no packets of their
/// own.
constexpr double repeat_seconds = 0.025;
constexpr double keepalive_seconds = 0.1;
constexpr double slowest_bulk = 16 << 10U;

void put_short(Bytes& bytes, std::uint64_t value) {
    bytes.push_back(static_cast<std::byte>(value));
    bytes.push_back(static_cast<std::byte>(value >> 8U));
}

void put_varint(Bytes& bytes, std::uint64_t value) {
    for (; value >= 0x80; value >>= 7U) bytes.push_back(static_cast<std::byte>(value | 0x80U));
    bytes.push_back(static_cast<std::byte>(value));
}

std::uint16_t in_milliseconds(double seconds) {
    return static_cast<std::uint16_t>(std::fmod(seconds * 1000 + 0.5, 65536));
}

}  // namespace

/// Gives zeros once it has run out, and remembers that it did.
class Link::Reader {
public:
    explicit Reader(ByteSpan bytes) : rest(bytes) {}

    ByteSpan take(std::uint64_t count) {
        ok = ok && count <= rest.size();
        if (!ok) return {};
        const ByteSpan taken = rest.first(static_cast<std::size_t>(count));
        rest = rest.subspan(taken.size());
        return taken;
    }
    std::uint8_t byte() {
        const ByteSpan one = take(1);
        return ok ? static_cast<std::uint8_t>(one[0]) : std::uint8_t{};
    }
    std::uint16_t two_bytes() {
        const unsigned low = byte();
        return static_cast<std::uint16_t>(low | unsigned{byte()} << 8U);
    }
    /// Reads at most six bytes.
    std::uint64_t varint() {
        std::uint64_t value = 0;
        for (unsigned shift = 0; shift < 42; shift += 7) {
            const std::uint64_t part = byte();
            value |= (part & 0x7FU) << shift;
            if (part < 0x80) break;
        }
        return value;
    }

    ByteSpan rest;
    bool ok = true;
};

Link::Link(double now, std::size_t largest_live, std::size_t largest_bulk)
    : in_{Incoming{largest_live}, Incoming{largest_bulk}},
      sent_at_(now),
      heard_at_(now),
      bulk_credit_at_(now),
      second_began_(now) {}

void Link::post(Stream stream, ByteSpan message) {
    Outgoing& out = out_[index(stream)];
    const std::size_t before = out.posted.size();
    // A size without its message would garble all that follows.
    Finally undo{[&] { out.posted.resize(before); }};
    put_varint(out.posted, message.size());
    out.posted.insert(out.posted.end(), message.begin(), message.end());
    undo.dismiss();
    out.backlog += out.posted.size() - before;
}

bool Link::cut_piece(Outgoing& out) {
    if (out.cut == out.posted.size() || out.pieces.size() == window) return false;
    const ByteSpan rest = ByteSpan{out.posted}.subspan(out.cut);
    const ByteSpan piece = rest.first(std::min(rest.size(), largest_piece));
    out.pieces.push_back({{piece.begin(), piece.end()}});
    out.cut += piece.size();
    if (out.cut * 2 >= out.posted.size()) {
        out.posted.erase(out.posted.begin(), out.posted.begin() + static_cast<std::ptrdiff_t>(out.cut));
        out.cut = 0;
        if (out.posted.capacity() > 64 * largest_piece) out.posted.shrink_to_fit();
    }
    return true;
}

void Link::begin_packet(double now, std::uint8_t flags) {
    if (their_number_) flags |= has_echo;
    if (owes_bulk_acks_) flags |= has_bulk_acks;
    packet_.push_back(std::byte{flags});
    put_short(packet_, packet_number_++);
    put_short(packet_, in_milliseconds(now));
    // The time for which their packet was held here is no part of the round trip.
    put_short(packet_, std::uint64_t{their_time_} + in_milliseconds(now - their_time_at_));
    packet_.push_back(static_cast<std::byte>(static_cast<unsigned>(figures_.loss_in * 255)));
    for (const Incoming& in : std::span{in_}.first(owes_bulk_acks_ ? 2 : 1)) {
        put_short(packet_, in.next);
        const std::size_t size = in.early.empty() ? 0 : (in.early.rbegin()->first - in.next - 1) / 8 + 1;
        packet_.push_back(static_cast<std::byte>(size));
        const std::size_t bits = packet_.size();
        packet_.resize(bits + size);
        for (const auto& [number, piece] : in.early) {
            const auto bit = static_cast<std::size_t>(number - in.next - 1);
            packet_[bits + bit / 8] |= std::byte{1} << (bit % 8);
        }
    }
}

void Link::end_packet(double now, const Send& send) {
    send(packet_);
    bytes_sent_ += packet_.size() + dtls_overhead;
    packet_.clear();
    sent_at_ = now;
    owes_acks_ = owes_bulk_acks_ = false;
}

bool Link::add_piece(double now, Stream stream, std::size_t place, const Send& send) {
    Outgoing& out = out_[index(stream)];
    Piece& piece = out.pieces[place];
    if (packet_.size() + 4 + piece.bytes.size() > largest_packet) end_packet(now, send);
    const bool begins = packet_.empty();
    if (begins) begin_packet(now, 0);
    put_short(packet_, out.first + place);
    put_varint(packet_, piece.bytes.size() * 2 + index(stream));
    packet_.insert(packet_.end(), piece.bytes.begin(), piece.bytes.end());
    piece.sent_at = now;
    ++piece.copies;
    return begins;
}

bool Link::is_lost(const Piece& piece, double now) const {
    const double round_trip = std::max(figures_.round_trip, latest_round_trip_.value_or(0));
    return now - piece.sent_at > round_trip + 2 * figures_.jitter + 2 * repeat_seconds;
}

void Link::send_live(double now, const Send& send) {
    Outgoing& out = out_[index(Stream::live)];
    bool has_news = false;
    while (cut_piece(out)) has_news = true;
    if (!has_news && now - sent_at_ < repeat_seconds) return;
    const unsigned copies = figures_.loss_out < 0.02 ? 3 : figures_.loss_out < 0.1 ? 4 : 6;
    // An end that has gone silent is only probed.
    const bool silent = now - heard_at_ > 1;
    if (silent && now - sent_at_ < keepalive_seconds) return;
    std::size_t packets = 0;
    for (std::size_t place = 0; place < out.pieces.size(); ++place) {
        Piece& piece = out.pieces[place];
        if (piece.arrived) continue;
        if (is_lost(piece, now)) piece.copies = 0;
        // Further copies are sent only while they are cheap, which they are not when catching up.
        if (piece.copies >= (packets <= 2 ? copies : 1)) continue;
        const bool fits = !packet_.empty() && packet_.size() + 4 + piece.bytes.size() <= largest_packet;
        if (!fits && packets == (silent ? 1 : most_live_packets)) break;
        if (add_piece(now, Stream::live, place, send)) ++packets;
    }
}

// A queue on the path shows as a longer round trip. Loss is no sign of one, since a radio loses at any rate.
void Link::steer_bulk_rate(double now) {
    if (!latest_round_trip_) return;
    const bool queueing = *latest_round_trip_ > calm_round_trip_ * 1.1 + 0.025;
    // A change shows only after a round trip, so none follows another sooner. The first queue cannot wait.
    const bool first_queue = queueing && !std::exchange(has_queued_, true);
    if (!first_queue && now - bulk_rate_at_ < std::max(*latest_round_trip_, 0.1)) return;
    bulk_rate_at_ = now;
    const double change = first_queue ? 0.6 : queueing ? 0.8 : has_queued_ ? 1.06 : 1.2;
    bulk_rate_ = std::max(bulk_rate_ * change, slowest_bulk);
}

void Link::send_bulk(double now, double rate, const Send& send) {
    Outgoing& out = out_[index(Stream::bulk)];
    const double elapsed = now - std::exchange(bulk_credit_at_, now);
    if (out.backlog == 0 || now - heard_at_ > 1) return;
    steer_bulk_rate(now);
    bulk_rate_ = std::min(bulk_rate_, rate);
    bulk_credit_ = std::min(bulk_credit_ + elapsed * bulk_rate_, 0.05 * bulk_rate_);
    for (std::size_t place = 0; bulk_credit_ > 0 && (place < out.pieces.size() || cut_piece(out)); ++place) {
        const Piece& piece = out.pieces[place];
        if (piece.arrived || (piece.copies != 0 && !is_lost(piece, now))) continue;
        add_piece(now, Stream::bulk, place, send);
        bulk_credit_ -= static_cast<double>(piece.bytes.size());
    }
}

void Link::flush(double now, double bulk_rate, const Send& send) {
    packet_.clear();  // An exception may have left part of one.
    send_live(now, send);
    send_bulk(now, bulk_rate, send);
    if (packet_.empty() && now - sent_at_ >= (owes_acks_ ? repeat_seconds : keepalive_seconds))
        begin_packet(now, 0);
    if (!packet_.empty()) end_packet(now, send);

    if (const double elapsed = now - second_began_; elapsed >= 1) {
        figures_.send_rate = static_cast<double>(std::exchange(bytes_sent_, 0)) / elapsed;
        figures_.receive_rate = static_cast<double>(std::exchange(bytes_received_, 0)) / elapsed;
        second_began_ = now;
    }
}

void Link::close(double now, const Send& send) {
    packet_.clear();
    for (int copy = 0; copy < 5; ++copy) {
        begin_packet(now, is_closing);
        end_packet(now, send);
    }
}

void Link::measure_round_trip(double seconds) {
    if (!latest_round_trip_) calm_round_trip_ = figures_.round_trip = seconds;
    latest_round_trip_ = seconds;
    figures_.jitter += (std::abs(seconds - figures_.round_trip) - figures_.jitter) / 16;
    figures_.round_trip += (seconds - figures_.round_trip) / 8;
    // While no state is under way, a longer round trip is the path's own, and no queue of this link's making.
    const bool is_loaded = out_[index(Stream::bulk)].backlog != 0;
    calm_round_trip_ = is_loaded ? std::min(calm_round_trip_, figures_.round_trip) : figures_.round_trip;
}

void Link::read_header(double now, std::uint8_t flags, Reader& in) {
    const std::uint16_t number = in.two_bytes();
    const std::uint16_t time = in.two_bytes();
    const std::uint16_t echo = in.two_bytes();
    const std::uint8_t loss = in.byte();
    ++counted_;
    const auto ahead = static_cast<std::uint16_t>(their_number_ ? number - *their_number_ : 1);
    if (ahead == 0 || ahead >= 0x8000) return;
    their_number_ = number;
    their_time_ = time;
    their_time_at_ = now;
    figures_.loss_out = loss / 255.0;
    // Rounding can make a round trip of nothing come out a little below zero.
    const auto milliseconds = static_cast<std::int16_t>(in_milliseconds(now) - echo);
    if ((flags & has_echo) != 0 && milliseconds > -3 && milliseconds < 3000)
        measure_round_trip(std::max<int>(milliseconds, 0) / 1000.0);
    expected_ += ahead;
    if (expected_ < 32) return;
    const double lost = 1 - static_cast<double>(counted_) / expected_;
    figures_.loss_in = std::clamp(figures_.loss_in + (lost - figures_.loss_in) / 4, 0.0, 1.0);
    expected_ = counted_ = 0;
}

void Link::read_acks(Outgoing& out, Reader& in) {
    const std::size_t whole = static_cast<std::uint16_t>(in.two_bytes() - out.first);
    const ByteSpan bits = in.take(in.byte());
    // Acks that were overtaken name pieces that are gone.
    if (!in.ok || whole > out.pieces.size()) return;
    for (std::size_t place = 0; place < whole; ++place) {
        out.backlog -= out.pieces.front().bytes.size();
        out.pieces.pop_front();
        ++out.first;
    }
    for (std::size_t bit = 0; bit < bits.size() * 8 && bit + 1 < out.pieces.size(); ++bit) {
        if ((bits[bit / 8] >> (bit % 8) & std::byte{1}) != std::byte{}) out.pieces[bit + 1].arrived = true;
    }
}

void Link::read_piece(Reader& in) {
    const std::uint16_t number = in.two_bytes();
    const std::uint64_t size_and_stream = in.varint();
    const ByteSpan bytes = in.take(size_and_stream / 2);
    Incoming& stream = in_[size_and_stream % 2];
    in.ok = in.ok && !bytes.empty() && bytes.size() <= largest_piece && stream.largest != 0;
    if (!in.ok) return;
    owes_acks_ = true;
    owes_bulk_acks_ = owes_bulk_acks_ || size_and_stream % 2 == index(Stream::bulk);
    const std::size_t ahead = static_cast<std::uint16_t>(number - stream.next);
    if (ahead >= window) return;
    if (ahead != 0) {
        stream.early.try_emplace(stream.next + ahead, bytes.begin(), bytes.end());
        return;
    }
    stream.joined.insert(stream.joined.end(), bytes.begin(), bytes.end());
    ++stream.next;
    for (auto at = stream.early.begin(); at != stream.early.end() && at->first == stream.next;
         ++stream.next) {
        stream.joined.insert(stream.joined.end(), at->second.begin(), at->second.end());
        at = stream.early.erase(at);
    }
}

void Link::receive(double now, ByteSpan packet) {
    if (broken_ || packet.empty()) return;
    for (Incoming& stream : in_) {
        if (stream.taken == 0) continue;
        stream.joined.erase(
            stream.joined.begin(),
            stream.joined.begin() + static_cast<std::ptrdiff_t>(std::exchange(stream.taken, 0)));
        if (stream.joined.capacity() > 64 * largest_piece) stream.joined.shrink_to_fit();
    }
    heard_at_ = now;
    bytes_received_ += packet.size() + dtls_overhead;
    Reader in{packet};
    const std::uint8_t flags = in.byte();
    read_header(now, flags, in);
    read_acks(out_[index(Stream::live)], in);
    if ((flags & has_bulk_acks) != 0) read_acks(out_[index(Stream::bulk)], in);
    while (in.ok && !in.rest.empty()) read_piece(in);
    broken_ = !in.ok;
    closed_ = closed_ || (flags & is_closing) != 0;
}

std::optional<ByteSpan> Link::next(Stream stream) {
    Incoming& from = in_[index(stream)];
    Reader in{ByteSpan{from.joined}.subspan(from.taken)};
    const std::uint64_t size = in.varint();
    broken_ = broken_ || (in.ok && size > from.largest);
    const ByteSpan message = in.take(size);
    if (broken_ || !in.ok) return std::nullopt;
    from.taken = from.joined.size() - in.rest.size();
    return message;
}

}  // namespace weft::detail::netcode
