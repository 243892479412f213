#pragma once

// A small game that has every kind of state. The frozen saves are of it, so its types must not change.

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include <support/errors.hpp>
#include <weft/save.hpp>

/// Expects a `Result` to be a success, or a failure whose message has the text, as for `EXPECT_ERROR`.
#define EXPECT_OK(...) EXPECT_EQ(::game::refusal(__VA_ARGS__), "")
#define EXPECT_REFUSED(text, ...) EXPECT_TRUE(::support::mentions(::game::refusal(__VA_ARGS__), text))

namespace game {

struct Position {
    float x = 0, y = 0;
};
WEFT_FIELDS(Position, x, y);

struct Health {
    std::int32_t points = 100;
};
WEFT_FIELDS(Health, points);

struct Poison {
    std::uint8_t turns = 3;
};
WEFT_FIELDS(Poison, turns);

struct Target {
    weft::Entity entity;
};
WEFT_FIELDS(Target, entity);

enum class Team : std::int8_t { wild = -1, red, blue };
WEFT_ENUM(Team, wild, red, blue);

struct Bag {
    std::map<std::string, std::uint16_t> items;
    std::vector<Position> route;
    std::optional<Team> team;
    std::array<bool, 2> flags{};
    double weight = 0;
};
WEFT_FIELDS(Bag, items, route, team, flags, weight);

struct Score {
    std::uint64_t points = 0;
};
WEFT_FIELDS(Score, points);

struct Hit {
    weft::Entity victim;
    std::int32_t damage = 0;
};
WEFT_FIELDS(Hit, victim, damage);

struct Player {};
struct Follows {};
struct Texture {
    void* pixels = nullptr;
};

}  // namespace game

template <>
inline constexpr weft::Traits weft::traits<game::Health>{.tracked = true};
template <>
inline constexpr weft::Traits weft::traits<game::Poison>{.sparse = true};
template <>
inline constexpr weft::Traits weft::traits<game::Texture>{.transient = true};

namespace game {

template <class T>
std::string refusal(const weft::Result<T>& result) {
    return result ? "" : result.error().message;
}

// These are in game.cpp, so that they are compiled once.
const weft::Schema& schema();
weft::Schedule make_schedule();
/// A world in mid-play, with dead entities, unread events and `Local`s.
weft::World make_world();

/// Saves in the one format or the other, and loads with a schema that may differ.
weft::Result<> transfer(bool json, const weft::World& from, const weft::Schema& saved_with, weft::World& to,
                        const weft::Schema& loaded_with, const weft::LoadOptions& options = {});
/// Each difference on a line.
std::string differences(const weft::World& left, const weft::World& right,
                        const weft::Schema& with = schema());

/// Runs a test once for JSON and once for the binary format.
class EachFormat : public testing::TestWithParam<bool> {
public:
    static std::string name(const testing::TestParamInfo<bool>& info) {
        return info.param ? "json" : "binary";
    }
};

/// An empty folder for the running test, which goes with this object.
struct Folder {
    Folder();
    Folder(const Folder&) = delete;
    Folder& operator=(const Folder&) = delete;
    ~Folder();

    std::filesystem::path path;
};

std::string contents(const std::filesystem::path& path);

}  // namespace game
