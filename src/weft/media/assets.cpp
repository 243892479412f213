// The program's table of interned names, and the cache of loaded files by type and name. A file that its
// loader refused is remembered with its size and time of writing, so it is not decoded again until it
// changes.

#include <weft/media/assets.hpp>

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <map>
#include <mutex>
#include <system_error>

#include <weft/media/image.hpp>

namespace weft::detail {

/// Tells whether a file has changed, without reading it.
struct Edition {
    explicit Edition(const std::filesystem::path& path) {
        std::error_code absent;
        size = std::filesystem::file_size(path, absent);
        written = std::filesystem::last_write_time(path, absent);
    }
    friend bool operator==(const Edition&, const Edition&) = default;

    std::uintmax_t size;
    std::filesystem::file_time_type written;
};

}  // namespace weft::detail

namespace weft::media {
namespace {

using detail::Edition;

constexpr std::uintmax_t largest_asset = std::uintmax_t{1} << 30U;

std::filesystem::path utf8_path(std::string_view text) {
    return std::u8string(text.begin(), text.end());
}

Result<std::string> read_asset_file(const std::filesystem::path& path) {
    std::error_code problem;
    const std::uintmax_t size = std::filesystem::file_size(path, problem);
    if (problem) return Error(problem.message() + ".");
    if (size > largest_asset) return Error("it is larger than the limit of 1 GiB.");
    std::string bytes(static_cast<std::size_t>(size), '\0');
    errno = 0;
    if (!std::ifstream(path, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size))) {
        return Error(std::generic_category().message(errno != 0 ? errno : EIO) + ".");
    }
    return bytes;
}

}  // namespace

AssetName::AssetName(std::string_view text) {
    if (text.empty()) return;
    struct Names {
        std::mutex mutex;
        std::map<std::string_view, std::unique_ptr<detail::InternedName>> by_text;
    };
    static Names& names = *new Names;  // Never destroyed: a static object's destructor may read a name.

    const std::lock_guard lock(names.mutex);
    auto found = names.by_text.find(text);
    if (found == names.by_text.end()) {
        auto name = std::make_unique<detail::InternedName>();
        *name = {std::string(text), static_cast<std::uint32_t>(names.by_text.size() + 1)};
        const std::string_view kept = name->text;
        found = names.by_text.emplace(kept, std::move(name)).first;
    }
    interned_ = found->second.get();
}

struct Assets::Store {
    struct Refusal {
        Edition edition;
        Error error;
    };
    struct OfOneType {
        std::shared_ptr<void> loader_state;
        Load load = nullptr;
        std::map<std::string_view, Erased> loaded;
        /// The files that the loader has turned down, which a sprite would have it decode in every frame.
        std::map<std::string_view, Refusal> refused;
    };

    std::string folder;
    std::map<const void*, OfOneType> types;
};

Assets::Assets(std::string folder) : store_(std::make_unique<Store>()) {
    store_->folder = std::move(folder);
    if (!store_->folder.empty() && !store_->folder.ends_with('/')) store_->folder += '/';
    set_loader<Image>(decode_image);
}

Assets::Assets(Assets&& other) noexcept = default;
Assets& Assets::operator=(Assets&& other) noexcept = default;
Assets::~Assets() = default;

void Assets::set_erased_loader(Key type, std::shared_ptr<void> state, Load read) {
    Store::OfOneType& assets = store_->types[type.address];
    assets.loader_state = std::move(state);
    assets.load = read;
    assets.refused.clear();
}

Result<Assets::Erased> Assets::load_erased(Key type, AssetName name) {
    Store::OfOneType& assets = store_->types[type.address];
    if (const auto found = assets.loaded.find(name.text()); found != assets.loaded.end())
        return found->second;
    if (assets.load == nullptr) {
        detail::fail({"load<", type.name, ">(\"", name.text(),
                      "\"): nothing says how to read that type. Call ", "set_loader<", type.name,
                      ">() first."});
    }

    std::string path(name.text());
    if (!utf8_path(path).is_absolute()) path.insert(0, store_->folder);
    const Edition edition{utf8_path(path)};
    if (const auto known = assets.refused.find(name.text()); known != assets.refused.end()) {
        if (known->second.edition == edition) return known->second.error;
        assets.refused.erase(known);
    }
    const Result<std::string> bytes = read_asset_file(utf8_path(path));
    Result<Erased> asset = bytes ? assets.load(assets.loader_state.get(), *bytes) : bytes.error();
    if (!asset) {
        Error error(detail::join({"Cannot load '", path, "': ", asset.error().message}));
        if (bytes) assets.refused.emplace(name.text(), Store::Refusal{edition, error});
        return error;
    }
    assets.loaded[name.text()] = *asset;
    return asset;
}

void Assets::put_erased(Key type, AssetName name, Erased asset) {
    store_->types[type.address].loaded[name.text()] = std::move(asset);
}

bool Assets::unload_erased(Key type, AssetName name) {
    Store::OfOneType& assets = store_->types[type.address];
    assets.refused.erase(name.text());
    return assets.loaded.erase(name.text()) != 0;
}

}  // namespace weft::media
