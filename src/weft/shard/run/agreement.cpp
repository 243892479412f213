// A fingerprint sees the types and the list of systems. Only the executable's bytes show that the code inside
// a system differs.

#include <weft/shard/run/private/agreement.hpp>

#include <set>

#include <weft/save/fingerprint.hpp>
#include <weft/shard/run/private/digest.hpp>
#include <weft/shard/tile/private/tile_world.hpp>

namespace weft::detail::sharding {

shard::Settings partition_terms(const shard::Model& model) {
    const shard::Grid& grid = model.grid;
    return {{"the grid's size", to_text(grid.size)},
            {"the number of tiles", join({std::to_string(grid.columns), " by ", std::to_string(grid.rows)})},
            {"wrapping", grid.wrap_x ? (grid.wrap_y ? "both" : "x") : (grid.wrap_y ? "y" : "none")},
            {"the halo", to_text(model.halo)},
            {"the number of members", std::to_string(model.members)}};
}

shard::Settings rank_terms(const Rules& rules, const shard::SimulationOptions& options) {
    const shard::Model& model = rules.model;
    shard::Settings terms = partition_terms(model);
    for (const auto& [name, value] : model.settings) terms["the setting " + name] = value;
    const TileWorld sample{rules, 0};
    for (const TypeHash& part : fingerprint(model.schema, sample.schedule))
        terms["the fingerprint of " + part.name] = std::to_string(part.hash);
    for (const TypeId type : model.ghost_components) terms["ghost_components"].append(type.name()) += ';';
    for (const MessageKind& kind : model.messages) terms["the list of messages"].append(kind.name) += ';';
    terms["balance_every"] = std::to_string(options.balance_every);
    if (options.same_executable) {
        const Result<FileDigest> own = digest_of_file("/proc/self/exe");
        terms["the hash of the executable"] = own ? std::to_string(own->hash) : "unknown";
    }
    return terms;
}

std::string disagreements(const shard::Settings& here, const shard::Settings& there, std::string_view where) {
    std::set<std::string> names;
    for (const shard::Settings* side : {&here, &there}) {
        for (const auto& term : *side) names.insert(term.first);
    }
    constexpr std::size_t most = 6;
    std::size_t count = 0;
    std::string text;
    for (const std::string& name : names) {
        const auto value_in = [&](const shard::Settings& side) {
            return side.contains(name) ? join({"'", side.at(name), "'"}) : "absent";
        };
        if (value_in(here) == value_in(there) || ++count > most) continue;
        text += join(
            {count > 1 ? "; " : "", name, " is ", value_in(here), " here and ", value_in(there), " ", where});
    }
    return count > most ? join({text, "; and ", std::to_string(count - most), " more"}) : text;
}

}  // namespace weft::detail::sharding
