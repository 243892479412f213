// Each end has an inbox that is sorted by time of arrival, and a datagram's fate is drawn as it is sent. An
// address holds the number of its end.

#include <weft/net/transport/simulated_network.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <vector>

#include <weft/world/stock/random.hpp>

namespace weft::net {

struct SimulatedNetwork::State {
    /// From 0 to just under 1.
    double draw() { return static_cast<double>(random.uniform()); }

    Random random;
    Conditions conditions{};
    double now = 0;
    std::vector<std::unique_ptr<End>> ends{};
};

class SimulatedNetwork::End final : public Transport {
public:
    End(State& network, std::size_t number) : network_(network), number_(number) {
        std::memcpy(address_.machine.data(), &number, sizeof number);
    }

    [[nodiscard]] std::optional<Address> host_address() const override {
        return number_ == 0 ? std::nullopt : std::optional{Address{}};
    }
    [[nodiscard]] bool exposed() const override { return false; }

    void send(const Address& to, std::span<const std::byte> bytes) override {
        std::size_t number = 0;
        std::memcpy(&number, to.machine.data(), sizeof number);
        if (number >= network_.ends.size()) return;
        End& other = *network_.ends[number];
        ++traffic.datagrams_sent;
        ++other.traffic.datagrams_received;
        traffic.bytes_sent += bytes.size();
        other.traffic.bytes_received += bytes.size();

        const Conditions& conditions = network_.conditions;
        busy_until_ = std::max(busy_until_, network_.now);
        if (busy_until_ > network_.now + 1) return;
        if (conditions.upload_rate > 0)
            busy_until_ += static_cast<double>(bytes.size()) / conditions.upload_rate;
        if (cut || other.cut || network_.draw() < conditions.loss) return;
        for (int copies = network_.draw() < conditions.duplication ? 2 : 1; copies > 0; --copies) {
            double arrival = busy_until_ + conditions.delay + network_.draw() * conditions.jitter;
            if (network_.draw() < conditions.reordering) arrival += network_.draw() * 0.1;
            if (other.inbox_.size() < most_waiting)
                other.inbox_.emplace(arrival, Letter{address_, {bytes.begin(), bytes.end()}});
        }
    }

    [[nodiscard]] std::optional<Datagram> receive(std::span<std::byte> buffer) override {
        // A delay of a whole number of frames must not slip to the next frame by a rounding error.
        if (inbox_.empty() || inbox_.begin()->first > network_.now + 1e-9) return std::nullopt;
        const Letter letter = std::move(inbox_.extract(inbox_.begin()).mapped());
        const std::size_t size = std::min(buffer.size(), letter.bytes.size());
        std::copy_n(letter.bytes.begin(), size, buffer.begin());
        return Datagram{letter.from, size};
    }

    Traffic traffic;
    bool cut = false;

private:
    struct Letter {
        Address from;
        std::vector<std::byte> bytes;
    };
    /// An end that nobody reads loses datagrams, as a socket does.
    static constexpr std::size_t most_waiting = 16'384;

    State& network_;
    std::size_t number_;
    Address address_;
    double busy_until_ = 0;
    std::multimap<double, Letter> inbox_;
};

SimulatedNetwork::SimulatedNetwork(std::uint64_t seed, const Conditions& conditions)
    : state_(std::make_unique<State>(State{Random{seed}})) {
    set_conditions(conditions);
    state_->ends.push_back(std::make_unique<End>(*state_, 0));
}

SimulatedNetwork::~SimulatedNetwork() = default;

Transport& SimulatedNetwork::host() {
    return *state_->ends.front();
}

Transport& SimulatedNetwork::join() {
    return *state_->ends.emplace_back(std::make_unique<End>(*state_, state_->ends.size()));
}

void SimulatedNetwork::advance(double seconds) {
    if (!(seconds >= 0 && std::isfinite(seconds)))
        detail::fail("SimulatedNetwork::advance() needs a finite time that is not negative.");
    state_->now += seconds;
}

void SimulatedNetwork::set_conditions(const Conditions& conditions) {
    for (const double chance : {conditions.loss, conditions.duplication, conditions.reordering}) {
        if (!(chance >= 0 && chance <= 1))
            detail::fail("A network's loss, duplication and reordering are chances. Give each from 0 to 1.");
    }
    for (const double amount : {conditions.delay, conditions.jitter, conditions.upload_rate}) {
        if (!(amount >= 0 && std::isfinite(amount)))
            detail::fail("A network's delay, jitter and upload_rate must be finite, and not negative.");
    }
    state_->conditions = conditions;
}

SimulatedNetwork::End& SimulatedNetwork::find(const Transport& end) const {
    for (const std::unique_ptr<End>& own : state_->ends) {
        if (own.get() == &end) return *own;
    }
    detail::fail("That transport is not an end of this SimulatedNetwork. Pass one from host() or join().");
}

void SimulatedNetwork::partition(const Transport& end, bool cut) {
    find(end).cut = cut;
}

Traffic SimulatedNetwork::traffic(const Transport& end) const {
    return find(end).traffic;
}

}  // namespace weft::net
