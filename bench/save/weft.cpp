#include "harness/weft.hpp"
#include "save/described.hpp"
#include "save/scenario.hpp"

namespace bench::save {
namespace {

class SaveAndLoad : public Trial {
public:
    explicit SaveAndLoad(std::size_t count) : saved_(make_world(count)) {}
    void prepare() override { loaded_ = {}; }
    void run() override { weft::from_binary(loaded_, schema_, weft::to_binary(saved_, schema_)).value(); }
    std::uint64_t checksum() override { return checksum_of<Position, Velocity, Health>(loaded_); }

private:
    weft::Schema schema_ = make_schema();
    weft::World saved_;
    weft::World loaded_;
};

const Enter<SaveAndLoad> entry{save_and_load, "Weft"};

}  // namespace
}  // namespace bench::save
