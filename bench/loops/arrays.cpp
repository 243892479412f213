#include "harness/arrays.hpp"
#include "loops/scenario.hpp"

namespace bench::loops {
namespace {

class Iterate2 : public Trial {
public:
    explicit Iterate2(std::size_t count) : p_(array_of(count, position)), v_(array_of(count, velocity)) {}
    void run() override {
        loop_over_arrays(p_.size(), [](auto&... values) { advance(values...); }, p_.data(), v_.data());
    }
    std::uint64_t checksum() override { return checksum_of(p_, v_); }

protected:
    std::vector<Position> p_;
    std::vector<Velocity> v_;
};

class Iterate5 : public Iterate2 {
public:
    explicit Iterate5(std::size_t count)
        : Iterate2(count),
          s_(array_of(count, spin)),
          a_(array_of(count, acceleration)),
          d_(array_of(count, drag)) {}
    void run() override {
        loop_over_arrays(
            p_.size(), [](auto&... values) { integrate(values...); }, p_.data(), v_.data(), s_.data(),
            a_.data(), d_.data());
    }
    std::uint64_t checksum() override { return checksum_of(p_, v_, s_); }

private:
    std::vector<Spin> s_;
    std::vector<Acceleration> a_;
    std::vector<Drag> d_;
};

class RareTag : public Iterate2 {
public:
    explicit RareTag(std::size_t count) : Iterate2(count) {
        for (std::size_t i = 0; i < count; ++i) {
            if (is_rare(i, count)) rare_.push_back(i);
        }
    }
    void run() override {
        for (std::size_t query = 0; query < queries_per_run; ++query) {
            for (const std::size_t i : rare_) nudge(p_[i]);
            barrier();
        }
    }

private:
    std::vector<std::size_t> rare_;
};

const Enter<Iterate2> two{iterate_2, "arrays"};
const Enter<Iterate5> five{iterate_5, "arrays"};
const Enter<Iterate2> tagged{iterate_tagged, "arrays"};
const Enter<RareTag> rare{rare_tag, "arrays"};

}  // namespace
}  // namespace bench::loops
