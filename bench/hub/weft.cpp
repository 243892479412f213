#include "harness/weft.hpp"

#include <weft/save.hpp>

#include "hub/scenario.hpp"

namespace bench::hub {

struct Owes {
    int gold = 0;
};
WEFT_FIELDS(Owes, gold);

}  // namespace bench::hub

template <>
inline constexpr weft::LinkTraits weft::link_traits<bench::hub::Owes>{.many = true, .data = true};

namespace bench::hub {
namespace {

template <bool Outward>
class Hub : public Trial {
public:
    explicit Hub(std::size_t count) : others_(count) {
        spawn_all();
        link_all();
        for (const std::uint32_t i : shuffled(count)) mixed_.push_back(others_[i]);
    }
    std::uint64_t checksum() override {
        return found_ + (Outward ? world_.targets<Owes>(hub_) : world_.sources<Owes>(hub_)).size();
    }

protected:
    void spawn_all() {
        world_ = {};
        hub_ = world_.spawn();
        others_ = world_.spawn_many(others_.size(), [](std::size_t) { return std::tuple{}; });
    }
    void link_all() {
        for (const weft::Entity other : others_) world_.link(source(other), target(other), Owes{1});
    }
    [[nodiscard]] weft::Entity source(weft::Entity other) const { return Outward ? hub_ : other; }
    [[nodiscard]] weft::Entity target(weft::Entity other) const { return Outward ? other : hub_; }

    weft::World world_;
    weft::Entity hub_;
    std::vector<weft::Entity> others_;
    std::vector<weft::Entity> mixed_;
    std::uint64_t found_ = 0;
};

template <bool Outward>
struct MakeLinks : Hub<Outward> {
    using Hub<Outward>::Hub;
    void prepare() override { this->spawn_all(); }
    void run() override { this->link_all(); }
};

template <bool Outward>
struct TestLinks : Hub<Outward> {
    using Hub<Outward>::Hub;
    void run() override {
        for (const weft::Entity other : this->mixed_) {
            if (this->world_.template linked<Owes>(this->source(other), this->target(other))) ++this->found_;
        }
    }
};

template <bool Outward>
struct RemoveLinks : Hub<Outward> {
    using Hub<Outward>::Hub;
    void prepare() override { this->link_all(); }
    void run() override {
        for (const weft::Entity other : this->mixed_) {
            if (this->world_.template unlink<Owes>(this->source(other), this->target(other))) ++this->found_;
        }
    }
};

template <bool Outward>
struct CopyLinks : Hub<Outward> {
    using Hub<Outward>::Hub;
    void run() override {
        this->world_.snapshot(snapshot);
        this->world_.restore(snapshot);
    }
    weft::Snapshot snapshot;
};

template <bool Outward>
struct SaveLinks : Hub<Outward> {
    explicit SaveLinks(std::size_t count) : Hub<Outward>(count) { schema.link<Owes>("owes"); }
    void run() override {
        weft::from_binary(this->world_, schema, weft::to_binary(this->world_, schema)).value();
    }
    weft::Schema schema;
};

template <template <bool> class T>
struct EnterBothWays {
    explicit EnterBothWays(const Row& its_row) {
        Enter<T<true>>{its_row, "Weft"};
        Enter<T<false>>{its_row, "Weft", "sources"};
    }
};

const EnterBothWays<MakeLinks> make_entries{linking};
const EnterBothWays<TestLinks> test_entries{testing};
const EnterBothWays<RemoveLinks> remove_entries{unlinking};
const EnterBothWays<CopyLinks> copy_entries{copying};
const EnterBothWays<SaveLinks> save_entries{saving};

}  // namespace
}  // namespace bench::hub
