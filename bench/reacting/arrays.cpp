#include "harness/arrays.hpp"
#include "reacting/scenario.hpp"

namespace bench::reacting {
namespace {

class Events : public Trial {
public:
    explicit Events(std::size_t count) : count_(count) {}
    void run() override {
        for (std::size_t i = 0; i < count_; ++i) queue_.push_back(hit(i));
        barrier();
        for (const Hit& event : queue_) tally_.count(event);
        queue_.clear();
    }
    std::uint64_t checksum() override { return tally_.total; }

private:
    std::size_t count_;
    std::vector<Hit> queue_;
    Tally tally_;
};

// Whoever writes also adds the index to a list.
class World {
public:
    std::size_t spawn() {
        scores_.emplace_back();
        labels_.emplace_back();
        return scores_.size() - 1;
    }
    void raise(std::size_t i, std::uint32_t bonus) {
        scores_[i] = {scores_[i].points + 1, bonus};
        dirty_.push_back(i);
    }
    void react() {
        for (const std::size_t i : dirty_) refresh(scores_[i], labels_[i]);
        dirty_.clear();
    }
    [[nodiscard]] std::uint64_t checksum() const { return checksum_of(scores_, labels_); }

private:
    std::vector<Score> scores_;
    std::vector<Label> labels_;
    std::vector<std::size_t> dirty_;
};

const Enter<Events> events{send_and_read, "arrays"};
const Enter<FewChanges<World>> changes{few_changes, "arrays"};

}  // namespace
}  // namespace bench::reacting
