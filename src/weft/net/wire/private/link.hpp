#pragma once

// Turns packets that may be lost or reordered into two streams of messages that arrive once and in order.
// The live stream carries inputs, and does not wait to learn of a loss: each piece rides in several packets
// in a row. The bulk stream carries saves, at a rate that backs off when it begins to delay the live one.
//
//     packet  flags:1  number:2  time:2  echo:2  loss:1  live acks  [bulk acks]  piece...
//     acks    next piece:2  size:1  a bit for each piece after that one
//     piece   number:2  (size * 2 + stream):varint  bytes
//     stream  (size:varint  message)...

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>

#include <weft/net/wire/private/dtls.hpp>

namespace weft::detail::netcode {

enum class Stream : std::uint8_t { live, bulk };

/// What a link has measured. Times are in seconds, and rates in bytes a second with DTLS's share.
struct LinkFigures {
    double round_trip = 0.1;
    /// The mean deviation of the round trip.
    double jitter = 0;
    double loss_in = 0;
    double loss_out = 0;
    double send_rate = 0;
    double receive_rate = 0;
};

class Link {
public:
    using Send = std::function<void(ByteSpan)>;

    /// The sizes are those of the largest message that the other end may send on each stream.
    Link(double now, std::size_t largest_live, std::size_t largest_bulk);

    void post(Stream stream, ByteSpan message);
    /// Sends what is due, and bulk at up to this many bytes a second.
    void flush(double now, double bulk_rate, const Send& send);
    /// Tells the other end that no more will come. Nothing confirms that, so it is said several times.
    void close(double now, const Send& send);

    /// Reads any bytes. Take the messages after each packet, which is what bounds the memory.
    void receive(double now, ByteSpan packet);
    /// The next whole message, which lasts until the next call of `receive`.
    [[nodiscard]] std::optional<ByteSpan> next(Stream stream);

    /// Whether the other end has sent what no link sends. Nothing more is read then.
    [[nodiscard]] bool broken() const { return broken_; }
    [[nodiscard]] bool closed() const { return closed_; }
    [[nodiscard]] double heard_at() const { return heard_at_; }
    /// The bytes that were posted and are not known to have arrived.
    [[nodiscard]] std::size_t backlog(Stream stream) const { return out_[index(stream)].backlog; }
    [[nodiscard]] const LinkFigures& figures() const { return figures_; }

private:
    struct Piece {
        Bytes bytes;
        double sent_at = 0;
        /// How many packets have carried it since it was cut, or last timed out.
        unsigned copies = 0;
        bool arrived = false;
    };

    struct Outgoing {
        /// The bytes from `cut` on are in no piece yet.
        Bytes posted;
        std::size_t cut = 0;
        std::deque<Piece> pieces;
        std::uint16_t first = 0;
        std::size_t backlog = 0;
    };

    struct Incoming {
        std::size_t largest = 0;
        /// The number of the piece that comes next, which unlike those on the wire does not wrap.
        std::uint64_t next = 0;
        std::map<std::uint64_t, Bytes> early{};
        /// The bytes before `taken` have been handed out.
        Bytes joined{};
        std::size_t taken = 0;
    };

    class Reader;

    static std::size_t index(Stream stream) { return static_cast<std::size_t>(stream); }

    void begin_packet(double now, std::uint8_t flags);
    void end_packet(double now, const Send& send);
    /// Returns whether the piece began a packet.
    bool add_piece(double now, Stream stream, std::size_t place, const Send& send);
    void send_live(double now, const Send& send);
    void steer_bulk_rate(double now);
    void send_bulk(double now, double rate, const Send& send);
    [[nodiscard]] bool is_lost(const Piece& piece, double now) const;
    static bool cut_piece(Outgoing& out);

    void read_header(double now, std::uint8_t flags, Reader& in);
    static void read_acks(Outgoing& out, Reader& in);
    void read_piece(Reader& in);
    void measure_round_trip(double seconds);

    std::array<Outgoing, 2> out_;
    std::array<Incoming, 2> in_;
    /// The packet that is being filled, or empty.
    Bytes packet_;
    std::uint16_t packet_number_ = 0;
    double sent_at_;
    double heard_at_;
    bool owes_acks_ = false;
    bool owes_bulk_acks_ = false;
    bool broken_ = false;
    bool closed_ = false;

    // The newest packet of the other end: its number, its time, and when it came.
    std::optional<std::uint16_t> their_number_;
    std::uint16_t their_time_ = 0;
    double their_time_at_ = 0;
    // The packets that were due and those that came, since the loss was last worked out.
    unsigned expected_ = 0;
    unsigned counted_ = 0;

    /// The latest sample, and the lowest that the smoothed round trip has been.
    std::optional<double> latest_round_trip_;
    double calm_round_trip_ = 0;
    double bulk_rate_ = 64 << 10U;
    bool has_queued_ = false;
    double bulk_rate_at_ = 0;
    double bulk_credit_ = 0;
    double bulk_credit_at_;

    double second_began_;
    std::size_t bytes_sent_ = 0;
    std::size_t bytes_received_ = 0;
    LinkFigures figures_;
};

}  // namespace weft::detail::netcode
