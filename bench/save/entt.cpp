#include "harness/entt_archive.hpp"
#include "save/scenario.hpp"

namespace bench::save {
namespace {

class SaveAndLoad : public Trial {
public:
    explicit SaveAndLoad(std::size_t count) {
        for (std::size_t i = 0; i < count; ++i) create(saved_, position(i), velocity(i), health(i));
    }
    void prepare() override { loaded_ = {}; }
    void run() override {
        EnttArchive<Position, Velocity, Health> archive;
        archive.save(saved_);
        archive.load(loaded_);
    }
    std::uint64_t checksum() override { return checksum_of<Position, Velocity, Health>(loaded_); }

private:
    Registry saved_;
    Registry loaded_;
};

const Enter<SaveAndLoad> entry{save_and_load, "EnTT"};

}  // namespace
}  // namespace bench::save
