// The manifest is a binary save too, of a world with one resource. So `save_file` makes every file durable,
// and `load_file` is the only reader that a stranger's bytes meet.

#include <weft/shard/run/checkpoint.hpp>

#include <algorithm>
#include <optional>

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

fs::path piece_path(const fs::path& folder, std::uint64_t generation, std::uint32_t tile) {
    return folder / join({"tile-", std::to_string(tile), ".", std::to_string(generation), ".weft"});
}

/// The generation of a piece, or of the draft of one. None for any other file.
std::optional<std::uint64_t> generation_in(const fs::path& path) {
    const std::string name = to_text(path.filename());
    std::string_view rest = name;
    const auto take_number = [&] {
        const std::string_view digits = rest.substr(0, rest.find('.'));
        rest.remove_prefix(digits.size());
        return parse_integer<std::uint64_t>(digits);
    };
    if (!skip_prefix(rest, "tile-") || !take_number() || !skip_prefix(rest, ".")) return std::nullopt;
    const std::optional<std::uint64_t> generation = take_number();
    return rest == ".weft" || rest == ".weft.weft-draft" ? generation : std::nullopt;
}

/// Calls `visit(path, generation)` for each piece in the folder.
template <class Visit>
std::error_code each_piece(const fs::path& folder, Visit visit) {
    std::error_code error;
    for (fs::directory_iterator file{folder, error}; !error && file != fs::directory_iterator{};
         file.increment(error)) {
        if (const auto generation = generation_in(file->path())) visit(file->path(), *generation);
    }
    return error;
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

Result<std::uint64_t> begin_generation(const fs::path& folder) {
    std::error_code error;
    fs::create_directories(folder, error);
    // What a killed attempt left may be what fills the disk.
    if (!error) sweep(folder);
    std::uint64_t last = 0;
    if (!error)
        error = each_piece(folder, [&](const fs::path&, std::uint64_t its) { last = std::max(last, its); });
    if (error) return Error{join({to_text(folder), ": it cannot hold a checkpoint: ", error.message(), "."})};
    return last + 1;
}

void sweep(const fs::path& folder) {
    const Result<Manifest> manifest = read_manifest(folder, no_limits);
    // The pieces of a damaged manifest may still be of use to someone.
    if (!manifest && !lacks_manifest(folder)) return;
    std::vector<fs::path> stale;
    each_piece(folder, [&](const fs::path& path, std::uint64_t generation) {
        if (!manifest || generation != manifest->generation) stale.push_back(path);
    });
    for (std::error_code ignored; const fs::path& path : stale) fs::remove(path, ignored);
}

Result<FileDigest> write_piece(const World& world, const Schema& schema, const fs::path& folder,
                               std::uint64_t generation, std::uint32_t tile) {
    const fs::path path = piece_path(folder, generation, tile);
    if (const Result<> saved = save_file(world, schema, path); !saved) return saved.error();
    return digest_of_file(path);
}

Result<> read_piece(World& world, const Schema& schema, const fs::path& folder, const Manifest& manifest,
                    std::uint32_t tile, const LoadLimits& limits) {
    const fs::path path = piece_path(folder, manifest.generation, tile);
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
