#include "harness/arrays.hpp"
#include "transforms/scenario.hpp"

namespace bench::transforms {
namespace {

class Propagate : public Trial {
public:
    explicit Propagate(std::size_t count)
        : roots_(root_count(count)), parents_(count), offsets_(array_of(count, offset)), globals_(count) {
        for (std::size_t i = roots_; i < count; ++i)
            parents_[i] = static_cast<std::uint32_t>(parent_of(i, count));
    }
    void run() override {
        for (std::size_t i = 0; i < roots_; ++i) globals_[i] = place(offsets_[i]);
        for (std::size_t i = roots_; i < globals_.size(); ++i)
            globals_[i] = place(offsets_[i], globals_[parents_[i]]);
    }
    std::uint64_t checksum() override { return checksum_of(globals_); }

private:
    std::size_t roots_;
    std::vector<std::uint32_t> parents_;
    std::vector<Offset> offsets_;
    std::vector<Global> globals_;
};

const Enter<Propagate> entry{propagate, "arrays"};

}  // namespace
}  // namespace bench::transforms
