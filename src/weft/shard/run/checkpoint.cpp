// The manifest is a binary save too, of a world with one resource. So `save_file` makes every file durable,
// and `load_file` is the only reader that a stranger's bytes meet.

#include <weft/shard/run/checkpoint.hpp>

#include <cerrno>
#include <fstream>
#include <optional>
#include <set>

#include <weft/base/detail/text.hpp>
#include <weft/save/saves.hpp>
#include <weft/shard/model/private/rules.hpp>
#include <weft/shard/run/private/manifest.hpp>

namespace weft::detail::sharding {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view manifest_name = "checkpoint.weft";

Schema manifest_schema() {
    Schema schema;
    schema.resource<Manifest>("shard.checkpoint");
    return schema;
}

/// The names of pieces and claims have the form "tile-NUMBER.GENERATION" and an ending.
constexpr std::string_view piece_ending = ".weft";
constexpr std::string_view draft_ending = ".weft.weft-draft";
/// A claim's number is how many pieces it covers.
constexpr std::string_view claim_ending = ".weft-claim";

struct FileName {
    std::uint64_t number = 0;
    std::uint64_t generation = 0;
    std::string_view ending = piece_ending;

    [[nodiscard]] fs::path in(const fs::path& folder) const {
        return folder / join({"tile-", std::to_string(number), ".", std::to_string(generation), ending});
    }
};

std::optional<FileName> parse_name(const fs::path& path) {
    const std::string name = to_text(path.filename());
    std::string_view rest = name;
    const auto take_number = [&](std::string_view prefix) -> std::optional<std::uint64_t> {
        if (!skip_prefix(rest, prefix)) return std::nullopt;
        const std::string_view digits = rest.substr(0, rest.find('.'));
        rest.remove_prefix(digits.size());
        return parse_integer<std::uint64_t>(digits);
    };
    const std::optional<std::uint64_t> number = take_number("tile-");
    const std::optional<std::uint64_t> generation = take_number(".");
    for (const std::string_view ending : {piece_ending, draft_ending, claim_ending}) {
        if (number && generation && rest == ending) return FileName{*number, *generation, ending};
    }
    return std::nullopt;
}

/// The files in the folder that are named as a piece, a draft or a claim would be, whoever made them.
std::vector<FileName> list_names(const fs::path& folder, std::error_code& error) {
    std::vector<FileName> names;
    for (fs::directory_iterator file{folder, error}; !error && file != fs::directory_iterator{};
         file.increment(error)) {
        if (const std::optional<FileName> name = parse_name(file->path())) names.push_back(*name);
    }
    return names;
}

Error cannot_hold(const fs::path& folder, std::string_view cause) {
    return Error{join({to_text(folder), ": it cannot hold a checkpoint: ", cause})};
}

bool lacks_manifest(const fs::path& folder) {
    std::error_code ignored;
    return fs::status(folder / manifest_name, ignored).type() == fs::file_type::not_found;
}

}  // namespace

Result<Manifest> read_manifest(const fs::path& folder, const LoadLimits& limits) {
    if (lacks_manifest(folder))
        return Error{
            join({to_text(folder), " holds no complete checkpoint: it has no ", manifest_name, "."})};
    const fs::path path = folder / manifest_name;
    World world;
    if (const Result<> read = load_file(world, manifest_schema(), path, {.limits = limits}); !read)
        return read.error();
    auto* manifest = world.try_resource<Manifest>();
    if (manifest == nullptr) return Error{join({to_text(path), ": it is not the manifest of a checkpoint."})};
    if (manifest->format != Manifest::present_format) {
        return Error{join({to_text(path), ": the checkpoint has format ", std::to_string(manifest->format),
                           ", which this release of Weft cannot read."})};
    }
    return std::move(*manifest);
}

Result<> write_manifest(const fs::path& folder, Manifest manifest) {
    World world;
    world.set_resource(std::move(manifest));
    return save_file(world, manifest_schema(), folder / manifest_name);
}

Result<std::uint64_t> begin_generation(const fs::path& folder, std::uint32_t tiles) {
    std::error_code error;
    fs::create_directories(folder, error);
    if (error) return cannot_hold(folder, error.message() + ".");
    const Result<Manifest> previous = lacks_manifest(folder) ? Manifest{} : read_manifest(folder, no_limits);
    if (!previous) {
        return cannot_hold(folder,
                           join({"it has a ", manifest_name, " that is not safe to replace. Move that ",
                                 "away, or choose another folder. ", previous.error().message}));
    }
    // What a killed attempt left may be what fills the disk.
    sweep(folder);
    std::set<std::uint64_t> taken;
    for (const FileName& name : list_names(folder, error)) taken.insert(name.generation);
    if (error) return cannot_hold(folder, error.message() + ".");
    std::uint64_t generation = previous->generation + 1;
    while (taken.contains(generation)) ++generation;

    for (const FileName& claim : {FileName{previous->pieces.size(), previous->generation, claim_ending},
                                  FileName{tiles, generation, claim_ending}}) {
        if (claim.number != 0 && !std::ofstream{claim.in(folder), std::ios::app})
            return cannot_hold(folder, std::generic_category().message(errno) + ".");
    }
    return generation;
}

Result<> require_claim(const fs::path& folder, std::uint64_t generation, std::uint32_t tiles) {
    if (std::error_code ignored; fs::exists(FileName{tiles, generation, claim_ending}.in(folder), ignored))
        return {};
    return cannot_hold(folder,
                       "it is not the folder that rank 0 writes to. Give every rank the same one, on a file "
                       "system that they share.");
}

void sweep(const fs::path& folder) {
    const Result<Manifest> manifest = read_manifest(folder, no_limits);
    // The pieces of a damaged manifest may still be of use to someone.
    if (!manifest && !lacks_manifest(folder)) return;
    std::error_code ignored;
    const std::vector<FileName> names = list_names(folder, ignored);
    for (const FileName& claim : names) {
        if (claim.ending != claim_ending) continue;
        const bool is_in_force = manifest && manifest->generation == claim.generation;
        for (const FileName& name : names) {
            const bool is_covered = name.generation == claim.generation && name.number < claim.number;
            if (is_covered && !is_in_force) fs::remove(name.in(folder), ignored);
        }
        fs::remove(claim.in(folder), ignored);
    }
}

Result<FileDigest> write_piece(const World& world, const Schema& schema, const fs::path& folder,
                               std::uint64_t generation, std::uint32_t tile) {
    const fs::path path = FileName{tile, generation}.in(folder);
    if (const Result<> saved = save_file(world, schema, path); !saved) return saved.error();
    return digest_of_file(path);
}

Result<> read_piece(World& world, const Schema& schema, const fs::path& folder, const Manifest& manifest,
                    std::uint32_t tile, const LoadLimits& limits) {
    const fs::path path = FileName{tile, manifest.generation}.in(folder);
    const Result<FileDigest> found = digest_of_file(path);
    if (!found) return found.error();
    if (*found != manifest.pieces[tile]) {
        return Error{
            join({to_text(path), ": it is not the piece that the checkpoint lists. It is damaged, or ",
                  "is from another run."})};
    }
    return load_file(world, schema, path, {.limits = limits});
}

}  // namespace weft::detail::sharding

namespace weft::shard {

Result<Checkpoint> read_checkpoint(const std::filesystem::path& folder, const LoadLimits& limits) {
    Result<detail::sharding::Manifest> manifest = detail::sharding::read_manifest(folder, limits);
    if (!manifest) return manifest.error();
    return Checkpoint{manifest->steps, std::move(manifest->settings), std::move(manifest->attachment)};
}

}  // namespace weft::shard
