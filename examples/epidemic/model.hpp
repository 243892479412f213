// A spatial SEIR epidemic. People walk about a square, and pass the disease to those within reach. A case
// that is detected isolates, and warns its recent contacts by message, wherever they have got to.
#pragma once

#include <cstdint>
#include <string>

#include <weft/shard.hpp>

namespace epidemic {

/// How far the disease passes. It is the unit of length.
inline constexpr float reach = 1;
/// How many others are within reach of a person, on average.
inline constexpr double neighbours = 5;

/// All that decides the course of the epidemic. Rates are probabilities for one step.
struct Parameters {
    std::uint64_t agents = 1'000'000;
    std::uint64_t seed = 1;
    /// Along a side.
    std::uint32_t tiles = 4;
    /// Of passing from an infectious person to one susceptible person within reach.
    double transmission = 0.06;
    /// Of an exposed person becoming infectious.
    double onset = 0.2;
    /// Of an infection ending.
    double recovery = 0.1;
    /// The part of those ends that are deaths.
    double fatality = 0.01;
    /// Of an infectious person being found, which starts the tracing.
    double detection = 0.03;
    /// Of giving birth, and also of dying from other causes.
    double births = 0.0001;
    /// Whether everyone jumps to a random place in each step, so that the usual equations hold.
    bool even_mixing = false;
    /// Whether everyone starts in one corner of a square that is about four times as large.
    bool crowd = false;
};

/// Enough tiles along a side for about 60,000 people on each. Smaller tiles spend more on their borders.
[[nodiscard]] std::uint32_t suitable_tiles(std::uint64_t agents, bool crowd);
/// The width of the square.
[[nodiscard]] float side_of(const Parameters& parameters);

/// Calls `visit(name, member)` for each parameter, under the name of its flag.
template <class Self, class Visit>
void each_parameter(Self& parameters, Visit visit) {
    visit("agents", parameters.agents);
    visit("seed", parameters.seed);
    visit("tiles", parameters.tiles);
    visit("transmission", parameters.transmission);
    visit("onset", parameters.onset);
    visit("recovery", parameters.recovery);
    visit("fatality", parameters.fatality);
    visit("detection", parameters.detection);
    visit("births", parameters.births);
    visit("even-mixing", parameters.even_mixing);
    visit("crowd", parameters.crowd);
}

enum class Phase : std::uint8_t { susceptible, exposed, infectious, recovered };
WEFT_ENUM(Phase, susceptible, exposed, infectious, recovered);

struct Health {
    Phase phase = Phase::susceptible;
    /// For how many more steps the person stays put, and meets nobody.
    std::uint8_t isolation = 0;
};
WEFT_FIELDS(Health, phase, isolation);

/// The message to a contact of a detected case.
struct Warning {
    std::uint8_t steps_to_isolate = 0;
};
WEFT_FIELDS(Warning, steps_to_isolate);

/// The first five count the living. The others count what has happened since the start.
struct Census {
    std::uint64_t susceptible = 0;
    std::uint64_t exposed = 0;
    std::uint64_t infectious = 0;
    std::uint64_t recovered = 0;
    std::uint64_t isolated = 0;
    std::uint64_t infections = 0;
    std::uint64_t births = 0;
    std::uint64_t deaths = 0;
    std::uint64_t warnings = 0;
    std::uint64_t bounces = 0;

    Census& operator+=(const Census& other);
    friend bool operator==(const Census&, const Census&) = default;
};
WEFT_FIELDS(Census, susceptible, exposed, infectious, recovered, isolated, infections, births, deaths,
            warnings, bounces);

[[nodiscard]] Census take_census(const weft::World& world);

/// Adds the systems and resources to a world, whether that is a tile or the only one.
void install(const Parameters& parameters, weft::World& world, weft::Schedule& schedule);
/// Spawns the people who start on that tile.
void populate(const Parameters& parameters, weft::World& world, weft::shard::Tile& tile);

/// In an ensemble, each member has the next seed.
[[nodiscard]] weft::shard::Model make_model(const Parameters& parameters);

}  // namespace epidemic
