// The manifest is written only once every rank has reported its pieces durable, and the old pieces go only
// after that.

#include <weft/shard/run/private/storing.hpp>

#include <weft/shard/run/private/agreement.hpp>
#include <weft/shard/run/private/manifest.hpp>
#include <weft/shard/run/private/stepping.hpp>

namespace weft::detail::sharding {
namespace {

/// The manifest without its attachment, if it is one of this model.
Result<Bytes> read_fitting_manifest(const Runner& runner, const std::filesystem::path& folder) {
    Result<Manifest> manifest = read_manifest(folder, runner.options.limits);
    if (!manifest) return manifest.error();
    constexpr std::string_view where = "in the checkpoint";
    const shard::Model& model = runner.rules.model;
    std::string differences = disagreements(model.settings, manifest->settings, where);
    if (differences.empty()) differences = disagreements(partition_terms(model), manifest->partition, where);
    if (!differences.empty())
        return Error{join({to_text(folder), " is a checkpoint of another model: ", differences, "."})};
    if (manifest->pieces.size() != runner.rules.geometry.tile_count())
        return Error{join({to_text(folder), ": the checkpoint does not list one piece for each tile."})};
    manifest->attachment = {};
    return encode(*manifest);
}

/// The sizes of the files are the best guess at the loads until a step has been measured.
void share_out_by_size(Partition& partition, const Manifest& manifest) {
    std::vector<double> sizes;
    sizes.reserve(manifest.pieces.size());
    for (const FileDigest& piece : manifest.pieces) sizes.push_back(static_cast<double>(piece.size));
    partition.cuts = partition.even_cuts(sizes);
}

}  // namespace

Result<> save_checkpoint(Runner& runner, const std::filesystem::path& folder,
                         std::span<const std::byte> attachment) {
    const std::uint32_t tiles = runner.rules.geometry.tile_count();
    const Result<Bytes> begun = runner.share(Call::checkpoint, [&]() -> Result<Bytes> {
        const Result<std::uint64_t> generation = begin_generation(folder, tiles);
        if (!generation) return generation.error();
        return encode(*generation);
    });
    if (!begun) return begun.error();

    const shard::Model& model = runner.rules.model;
    Manifest manifest{.generation = decode_own<std::uint64_t>(*begun), .steps = runner.steps};
    const auto save_tile = [&](Host& host) -> Result<Bytes> {
        if (const Result<> same = require_claim(folder, manifest.generation, tiles); !same)
            return same.error();
        host.tile->site.require_carried_components();
        const Result<FileDigest> piece =
            write_piece(host.tile->site.world, model.schema, folder, manifest.generation, host.number);
        if (!piece) return piece.error();
        return encode(*piece);
    };
    const auto list_piece = [&](std::span<const std::byte> bytes) {
        manifest.pieces.push_back(decode_own<FileDigest>(bytes));
    };
    const Result<Bytes> saved =
        runner.reduce(Call::checkpoint, save_tile, list_piece, [&]() -> Result<Bytes> {
            manifest.settings = model.settings;
            manifest.partition = partition_terms(model);
            manifest.attachment.assign(attachment.begin(), attachment.end());
            if (const Result<> written = write_manifest(folder, std::move(manifest)); !written)
                return written.error();
            return Bytes{};
        });
    // After a failure, it is the new pieces that go.
    const Result<Bytes> swept = runner.share(Call::checkpoint, [&] { return sweep(folder), Bytes{}; });
    if (!saved) return saved.error();
    return swept ? Result<>{} : swept.error();
}

Result<> load_checkpoint(Runner& runner, const std::filesystem::path& folder) {
    const Result<Bytes> shared =
        runner.share(Call::resume, [&] { return read_fitting_manifest(runner, folder); });
    if (!shared) return shared.error();
    std::vector<Packet> none;
    Result<> loaded = runner.round(Call::resume, none, [&] {
        const auto manifest = decode_own<Manifest>(*shared);
        runner.steps = manifest.steps;
        if (runner.options.balance_every != 0) share_out_by_size(runner.partition, manifest);
        runner.list_hosts();
        return runner.run_tiles([&](Host& host) {
            runner.make_tile(host);
            Result<> read = read_piece(host.tile->site.world, runner.rules.model.schema, folder, manifest,
                                       host.number, runner.options.limits);
            return read ? host.tile->adopt_loaded_state() : read;
        });
    });
    return loaded ? rebuild_addresses(runner) : loaded;
}

}  // namespace weft::detail::sharding
