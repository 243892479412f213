// A camera travels over a map of a million trees, in a hundred regions. The nine regions around the camera
// are in memory and the others are on disk. Another thread reads those that the camera is about to need.

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <future>
#include <iostream>
#include <random>
#include <string>
#include <vector>

#include <weft/save.hpp>

namespace fs = std::filesystem;
using weft::Entity;

constexpr int regions_per_side = 10;
constexpr int trees_per_side = 100;
constexpr int steps_per_region = 5;

struct Cell {
    int x = 0, y = 0;
};
WEFT_FIELDS(Cell, x, y);

struct Tree {
    int rings = 0;
};
WEFT_FIELDS(Tree, rings);

// A region is an entity too. It is never stowed, and its trees are its children.
struct Region {
    Cell cell;
};
WEFT_FIELDS(Region, cell);

void grow(Tree& tree) {
    ++tree.rings;
}

bool in_sight(const Region& region, Cell camera) {
    return std::abs(region.cell.x - camera.x) <= 1 && std::abs(region.cell.y - camera.y) <= 1;
}

// Keeps each parcel in a file that is named after its hash, so no parcel ever overwrites another.
class Depot {
public:
    explicit Depot(const weft::Schema& schema) : schema_(schema) { fs::create_directory(folder_); }
    Depot(const Depot&) = delete;
    Depot& operator=(const Depot&) = delete;
    ~Depot() {
        std::error_code ignored;
        fs::remove_all(folder_, ignored);
    }

    void send_away(weft::World& world, Entity region) const {
        const weft::Sources children = world.sources<weft::ChildOf>(region);
        const std::vector<Entity> trees(children.begin(), children.end());
        const std::vector<std::byte> bytes = weft::stow(world, schema_, trees);
        std::ofstream file{path_of(world.get<weft::Stowed>(trees.front())), std::ios::binary};
        file.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
        file.close();
        // If the disk is full, the region stays in memory.
        if (!file) weft::unstow(world, weft::read_parcel(schema_, bytes).value()).value();
    }

    [[nodiscard]] std::future<weft::Result<weft::Parcel>> fetch(weft::Stowed mark) const {
        return std::async(std::launch::async, [this, path = path_of(mark)] {
            std::vector<std::byte> bytes(fs::file_size(path));
            std::ifstream{path, std::ios::binary}.read(reinterpret_cast<char*>(bytes.data()),
                                                       std::ssize(bytes));
            return weft::read_parcel(schema_, bytes, {.source = path.string()});
        });
    }

private:
    [[nodiscard]] fs::path path_of(weft::Stowed mark) const {
        return folder_ / (std::to_string(mark.hash) + ".parcel");
    }

    const weft::Schema& schema_;
    fs::path folder_ =
        fs::temp_directory_path() / ("weft-streaming-" + std::to_string(std::random_device{}()));
};

Entity first_tree(const weft::World& world, Entity region) {
    return *world.sources<weft::ChildOf>(region).begin();
}

// Each region leaves as soon as it is made, so the whole map is never in memory.
std::vector<Entity> plant(weft::World& world, const Depot& depot, Cell camera) {
    std::vector<Entity> regions;
    for (int index = 0; index < regions_per_side * regions_per_side; ++index) {
        const Region region{{index % regions_per_side, index / regions_per_side}};
        regions.push_back(world.spawn(region));
        for (int tree = 0; tree < trees_per_side * trees_per_side; ++tree) {
            const Cell cell{region.cell.x * trees_per_side + tree % trees_per_side,
                            region.cell.y * trees_per_side + tree / trees_per_side};
            world.link<weft::ChildOf>(world.spawn(cell, Tree{}), regions.back());
        }
        if (!in_sight(region, camera)) depot.send_away(world, regions.back());
    }
    return regions;
}

int main() {
    weft::Schema schema;
    schema.component<Cell>("cell");
    schema.component<Tree>("tree");
    schema.component<Region>("region");
    weft::Schedule schedule;
    schedule.add(weft::stage::update, grow);

    weft::World world;
    const Depot depot{schema};
    const std::vector<Entity> regions = plant(world, depot, {1, 1});
    const Entity old_oak = first_tree(world, regions.front());

    for (const Cell camera : {Cell{2, 1}, {3, 2}, {4, 3}, {5, 4}, {4, 4}, {3, 3}, {2, 2}, {1, 1}}) {
        std::vector<std::future<weft::Result<weft::Parcel>>> arriving;
        std::vector<Entity> leaving;
        for (const Entity region : regions) {
            const weft::Stowed* mark = world.try_get<weft::Stowed>(first_tree(world, region));
            const bool wanted = in_sight(world.get<Region>(region), camera);
            if (wanted && mark != nullptr) arriving.push_back(depot.fetch(*mark));
            if (!wanted && mark == nullptr) leaving.push_back(region);
        }

        // The game goes on while the parcels are read. They return at a fixed step, however fast the disk is.
        for (int step = 0; step < steps_per_region; ++step) schedule.run(world, 1.0 / 60);
        for (const Entity region : leaving) depot.send_away(world, region);
        for (auto& parcel : arriving) weft::unstow(world, parcel.get().value()).value();

        const Tree* oak = world.try_get<Tree>(old_oak);
        std::cout << "camera at " << camera.x << ',' << camera.y << ": " << arriving.size()
                  << " regions came, " << world.query<Tree>().count() << " trees are here and "
                  << world.query<weft::Stowed>().count() << " away; the oak "
                  << (oak != nullptr ? "has " + std::to_string(oak->rings) + " rings" : "is away") << '\n';
    }
}
