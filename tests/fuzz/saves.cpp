// The targets for both formats of save.

#include <support/sealed.hpp>
#include <weft/save/compare/private/documents.hpp>
#include <weft/save/detail/examine.hpp>
#include <weft/save/json/private/json.hpp>

#include "oracles.hpp"
#include "specimen.hpp"
#include "target.hpp"

namespace fuzz {
namespace {

using namespace weft::detail::saving;

/// A world in mid-play, to load into.
struct Start {
    Start() { world.snapshot(snapshot); }

    weft::World world = make_world();
    weft::Snapshot snapshot;
    std::uint64_t hash = weft::hash(world, schema());
    Document document = document_of(world, schema(), "a fuzz target");
};

const Start& start() {
    static const Start it;
    return it;
}

bool is_near_a_ceiling(const weft::World& world) {
    constexpr std::int64_t huge = std::int64_t{1} << 42U;
    const Document document = document_of(world, schema(), "a fuzz target");
    for (const SavedSystem& system : document.systems) {
        for (const SavedReader& reader : system.readers) {
            if (reader.position < -huge) return true;
        }
    }
    return document.time.change_counter > std::uint64_t{huge};
}

bool load(std::string_view input, bool is_json) {
    weft::World world;
    world.restore(start().snapshot);
    std::vector<std::string> unknown;
    const weft::LoadOptions options{.limits = limits, .unknown = input.size() % 2 == 0 ? nullptr : &unknown};
    const weft::Result<> loaded = is_json ? weft::from_json(world, schema(), input, options)
                                          : weft::from_binary(world, schema(), bytes_of(input), options);
    if (!loaded) {
        require_readable(loaded.error());
        require(require_valid(world, schema()) == start().hash && unknown.empty(),
                "a refused load changes nothing");
        return false;
    }
    const bool was_at_a_ceiling = is_near_a_ceiling(world);
    weft::World twin = reloaded(world, schema(), !is_json);
    play(world);
    play(twin);
    require(require_valid(world, schema()) == require_valid(twin, schema()),
            "a loaded world continues as the saved one does");
    // A world that was loaded at a counter's ceiling has now passed it.
    if (!was_at_a_ceiling) reloaded(world, schema(), is_json);
    return true;
}

/// What weft-save does.
void look_into(Bytes bytes, bool game_accepts) {
    const auto examined = examine(bytes, {.limits = limits});
    if (!examined) return require_readable(examined.error());
    const std::shared_ptr<Document>& document = *examined;
    const std::vector<std::byte> rewritten = write_binary(*document);
    if (document->format == format_version && document->skipped_sections.empty()) {
        require(same_bytes(rewritten, bytes), "a save has one spelling");
    } else {
        const auto again = examine(rewritten, {});
        require(again && compare(*document, **again, 1).empty(), "a save is the same in today's format");
    }
    Document changed = std::move(*examine(bytes, {.limits = limits}).value());
    changed.time.stepped = !changed.time.stepped;
    const std::vector<weft::Difference> found = compare(*document, changed, 2);
    require(found.size() == 1 && found[0].field == "stepped",
            "a diff finds the one change, and nothing else");
    const bool differs = !compare(start().document, *document, 20).empty();
    require(differs || hash_whole(*document) == start().hash, "saves that do not differ have one hash");

    const std::string printed = write_json(*document);
    if (!game_accepts) return;
    std::vector<std::string> unknown;
    weft::World from_text;
    require(weft::from_json(from_text, schema(), printed, {.unknown = &unknown}),
            "the game loads what weft-save prints");

    // Only if no type has changed, since a float that became a double takes other values from the two
    // formats.
    weft::World from_bytes;
    require(weft::from_binary(from_bytes, schema(), bytes, {.unknown = &unknown}), "a save loads twice");
    if (!same_bytes(weft::to_binary(from_bytes, schema()), rewritten)) return;
    const Document reloaded = document_of(from_text, schema(), "a fuzz target");
    require(compare(*document, reloaded, 1).empty() && hash_whole(reloaded) == hash_whole(*document),
            "what weft-save prints is the same world");
}

bool load_sealed(std::string_view input) {
    const std::string save = support::sealed(std::string{input});
    // With no spare capacity, AddressSanitizer sees a read past the end.
    const std::vector<char> exact(save.begin(), save.end());
    const bool accepted = load({exact.data(), exact.size()}, false);
    look_into(std::as_bytes(std::span{exact}), accepted);
    return accepted;
}

std::vector<std::string> seeds(bool as_json) {
    weft::World small;
    small.despawn(small.spawn());
    small.link<weft::ChildOf>(small.spawn(Spot{}), small.spawn(Spot{}));
    return {save_of(start().world, schema(), as_json), old_save(as_json), save_of(small, schema(), as_json)};
}

}  // namespace

const Target json{[](std::string_view input) { return load(input, true); }, [] { return seeds(true); }};

const Target binary{load_sealed, [] { return seeds(false); }};

}  // namespace fuzz
