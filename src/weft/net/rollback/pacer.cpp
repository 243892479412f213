// The host's clock is read from when its steps arrive, so pacing needs no messages of its own.

#include <weft/net/rollback/private/pacer.hpp>

#include <algorithm>

namespace weft::detail::netcode {
namespace {

/// A clock that is out by more steps than this jumps forward, or stands still.
constexpr double far_out = 6;
/// A host that has sent no step for this many may be frozen, and will not make up the time.
constexpr double most_unheard = 15;

}  // namespace

void Pacer::advance(double steps, std::uint64_t newest) {
    elapsed_ = steps;
    if (arrival_) *arrival_ = std::min(*arrival_ + steps, static_cast<double>(newest) + most_unheard);
    const bool is_news = newest_ && newest != *newest_;
    newest_ = newest;
    if (!is_news) return;
    // A step cannot come early, so one that seems to shows that the estimate is behind.
    const auto step = static_cast<double>(newest);
    arrival_ = !arrival_ || step - *arrival_ > far_out ? step : *arrival_ + (step - *arrival_) / 10;
}

double Pacer::follow(double clock, double target) const {
    const double error = target - (clock + elapsed_);
    if (error > far_out) return target;
    if (error < -far_out) return clock;
    return clock + elapsed_ + std::min(elapsed_, 2.0) * std::clamp(error / 10, -0.05, 0.1);
}

void Pacer::steer(const LinkFigures& link, double step_length, std::size_t input_delay,
                  std::size_t prediction) {
    if (!arrival_) return;
    // A lost packet's content comes with the next, so loss calls for a step or two more.
    const auto margin = [&](double loss) { return 2 * link.jitter / step_length + std::min(loss * 12, 3.0); };
    const double for_input = *arrival_ + link.round_trip / step_length + 1.5 + margin(link.loss_out);
    const double furthest = *arrival_ + static_cast<double>(prediction) - margin(link.loss_in);
    input_clock_ = follow(input_clock_, for_input);
    world_clock_ = follow(world_clock_, std::min(for_input - static_cast<double>(input_delay), furthest));
    world_clock_ = std::min(world_clock_, input_clock_);
}

}  // namespace weft::detail::netcode
