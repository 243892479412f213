#include <array>
#include <barrier>
#include <thread>

#include "frames/scenario.hpp"
#include "harness/arrays.hpp"

namespace bench::frames {
namespace {

template <auto System, class... Ts>
void loop(std::size_t count, std::vector<Ts>&... arrays) {
    loop_over_arrays(count, [](Ts&... values) { System(values...); }, arrays.data()...);
}

// Entities that have `Damage` come first, so that its array lines up with theirs.
class Crowd {
public:
    Crowd(std::size_t first, std::size_t last) {
        for (const bool damaged : {true, false}) {
            for (std::size_t i = first; i < last; ++i) {
                if (has_damage(i) == damaged) add(i);
            }
        }
    }
    void frame() {
        loop<accelerate>(v_.size(), v_, a_);
        loop<advance>(p_.size(), p_, v_);
        loop<bounce>(p_.size(), p_, v_);
        loop<rotate>(spins_.size(), spins_);
        loop<hurt>(damages_.size(), h_, damages_);
        loop<cool>(cooldowns_.size(), cooldowns_);
        loop<animate>(sprites_.size(), sprites_, h_);
    }
    [[nodiscard]] std::uint64_t checksum() const {
        return checksum_of(p_, v_, spins_, h_, sprites_) + checksum_of(cooldowns_);
    }

private:
    void add(std::size_t i) {
        p_.push_back(position(i));
        v_.push_back(velocity(i));
        a_.push_back(acceleration(i));
        spins_.push_back(spin(i));
        h_.push_back(health(i));
        sprites_.emplace_back();
        if (has_damage(i)) damages_.push_back(damage(i));
        if (has_cooldown(i)) cooldowns_.push_back(cooldown(i));
    }

    std::vector<Position> p_;
    std::vector<Velocity> v_;
    std::vector<Acceleration> a_;
    std::vector<Spin> spins_;
    std::vector<Health> h_;
    std::vector<Sprite> sprites_;
    std::vector<Damage> damages_;
    std::vector<Cooldown> cooldowns_;
};

class Frame : public Trial {
public:
    explicit Frame(std::size_t count) : crowd_(0, count) {}
    void run() override { crowd_.frame(); }
    std::uint64_t checksum() override { return crowd_.checksum(); }

private:
    Crowd crowd_;
};

// Each thread owns half of the entities, and they meet only at the ends of the frame.
class ThreadedFrame : public Trial {
public:
    explicit ThreadedFrame(std::size_t count) : mine_(0, count / 2), theirs_(count / 2, count) {}
    ~ThreadedFrame() override {
        done_ = true;
        meet_.arrive_and_wait();
        worker_.join();
    }
    void run() override {
        meet_.arrive_and_wait();
        mine_.frame();
        meet_.arrive_and_wait();
    }
    std::uint64_t checksum() override { return mine_.checksum() + theirs_.checksum(); }

private:
    void work() {
        for (meet_.arrive_and_wait(); !done_; meet_.arrive_and_wait()) {
            theirs_.frame();
            meet_.arrive_and_wait();
        }
    }

    Crowd mine_;
    Crowd theirs_;
    bool done_ = false;
    std::barrier<> meet_{thread_count};
    std::thread worker_{[this] { work(); }};
};

class Overhead : public Trial {
public:
    explicit Overhead(std::size_t count) : p_(array_of(count, position)), v_(array_of(count, velocity)) {
        systems_.fill([](Overhead& self) { loop<advance>(self.p_.size(), self.p_, self.v_); });
    }
    void run() override {
        for (const auto system : systems_) system(*this);
    }
    std::uint64_t checksum() override { return checksum_of(p_, v_); }

private:
    std::vector<Position> p_;
    std::vector<Velocity> v_;
    std::array<void (*)(Overhead&), system_count> systems_{};
};

const Enter<Frame> serial{serial_frame, "arrays"};
const Enter<ThreadedFrame> threaded{threaded_frame, "arrays"};
const Enter<Overhead> overhead{system_overhead, "arrays"};

}  // namespace
}  // namespace bench::frames
