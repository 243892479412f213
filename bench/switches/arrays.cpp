// A byte for each entity says whether it is on.
#include "harness/arrays.hpp"
#include "switches/scenario.hpp"

namespace bench::switches {
namespace {

class Flags : public Trial {
protected:
    explicit Flags(std::size_t count)
        : positions_(array_of(count, position)), velocities_(array_of(count, velocity)), on_(count, 1) {}
    void switch_off_one_in(std::size_t parts) {
        for (const std::uint32_t i : one_in(parts, on_.size())) on_[i] = 0;
    }

    std::vector<Position> positions_;
    std::vector<Velocity> velocities_;
    std::vector<std::uint8_t> on_;
};

class FlagsOffAndOn : public Flags {
public:
    explicit FlagsOffAndOn(std::size_t count) : Flags(count) {}
    void run() override {
        on_.assign(on_.size(), 0);
        barrier();
        on_.assign(on_.size(), 1);
    }
    std::uint64_t checksum() override {
        switch_off_one_in(3);
        Checksum sum;
        for (std::size_t i = 0; i < on_.size(); ++i) {
            if (on_[i] != 0) sum.add(positions_[i], velocities_[i]);
        }
        return sum.value();
    }
};

class FlagsHalfOff : public Flags {
public:
    explicit FlagsHalfOff(std::size_t count) : Flags(count) { switch_off_one_in(2); }
    void run() override {
        const auto update = [](Position& p, const Velocity& v, std::uint8_t on) {
            if (on != 0) advance(p, v);
        };
        loop_over_arrays(on_.size(), update, positions_.data(), velocities_.data(), on_.data());
    }
    std::uint64_t checksum() override { return checksum_of(positions_); }
};

const Enter<FlagsOffAndOn> switching_flags{off_and_on, "arrays"};
const Enter<FlagsHalfOff> looping_flags{half_off, "arrays"};

}  // namespace
}  // namespace bench::switches
