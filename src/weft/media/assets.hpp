#pragma once

// Assets are known by name, so that a component can refer to one and still be plain, savable data. Names are
// interned for the whole program. What is loaded under them lives in an `Assets` resource, and is never
// state.

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include <weft/reflect/fields.hpp>

namespace weft::detail {

/// One per distinct name, kept until the program ends.
struct InternedName {
    std::string text;
    std::uint32_t number;  // From 1, in order of first use. Runs differ in that, so never sort by it.
};

}  // namespace weft::detail

namespace weft::media {

/// The name of an asset, as cheap to copy and compare as a pointer. In files it is a string. Making one
/// takes a lock and a look-up, so a hot loop should copy one made earlier.
class AssetName {
public:
    /// The empty name.
    constexpr AssetName() = default;
    /// A path within the asset folder, or any name given to `Assets::put`.
    AssetName(std::string_view text);
    /// From a C string. Null is the empty name.
    AssetName(const char* text) : AssetName(std::string_view(text != nullptr ? text : "")) {}
    /// From a string, which need not outlive the name.
    AssetName(const std::string& text) : AssetName(std::string_view(text)) {}

    /// The name as text, which lasts until the program ends.
    [[nodiscard]] std::string_view text() const {
        return interned_ != nullptr ? interned_->text : std::string_view();
    }

    /// The id under which a `Window` draws the image of this name, as in `ImGui::Image`. It is a pointer, as
    /// `ImTextureID` was before Dear ImGui 1.91.4.
    [[nodiscard]] void* ui_texture() const { return const_cast<detail::InternedName*>(interned_); }

    /// The same id for any version of Dear ImGui: `ImGui::Image(name.ui_texture<ImTextureID>(), size)`.
    /// It lasts until the program ends.
    template <class Id>
    [[nodiscard]] Id ui_texture() const {
        return reinterpret_cast<Id>(ui_texture());
    }

    /// Whether the texts are equal.
    friend constexpr bool operator==(AssetName, AssetName) = default;

private:
    const detail::InternedName* interned_ = nullptr;
};
WEFT_CONVERT(AssetName, [](AssetName name) { return std::string(name.text()); }, AssetName);

/// Loads files by name and keeps what it loaded. It starts with a loader for `Image`. A `Window` adds one
/// to its app; like any mutable resource, it is used by one system at a time.
class Assets {
public:
    /// Names are relative to `folder`, or to the working directory if that is empty. Both are UTF-8.
    explicit Assets(std::string folder = {});
    /// Takes over the other's assets and loaders.
    Assets(Assets&& other) noexcept;
    /// Takes over the other's assets and loaders.
    Assets& operator=(Assets&& other) noexcept;
    /// Assets that are still in use live on.
    ~Assets();

    /// Sets how files become a `T`. `loader(std::string_view bytes)` returns a `T` or a `Result<T>`.
    template <class T, class Loader>
    void set_loader(Loader loader) {
        set_erased_loader(key<T>(), std::make_shared<Loader>(std::move(loader)),
                          [](void* state, std::string_view bytes) -> Result<Erased> {
                              Result<T> loaded = (*static_cast<Loader*>(state))(bytes);
                              if (!loaded) return loaded.error();
                              return Erased(std::make_shared<T>(std::move(*loaded)));
                          });
    }

    /// The asset, read from its file unless it is loaded already. An error names the file.
    /// A file that the loader has refused is not read again until it changes or is unloaded.
    template <class T>
    [[nodiscard]] Result<std::shared_ptr<const T>> load(AssetName name) {
        const Result<Erased> loaded = load_erased(key<T>(), name);
        if (!loaded) return loaded.error();
        return std::static_pointer_cast<const T>(*loaded);
    }

    /// Keeps an asset that the program made, in place of any `T` of that name.
    template <class T>
    void put(AssetName name, T asset) {
        put_erased(key<T>(), name, std::make_shared<T>(std::move(asset)));
    }

    /// Forgets the asset, so that the next `load` reads the file again. Whoever holds it may go on using it.
    /// Returns whether it was loaded.
    template <class T>
    bool unload(AssetName name) {
        return unload_erased(key<T>(), name);
    }

private:
    using Erased = std::shared_ptr<const void>;
    using Load = Result<Erased> (*)(void* state, std::string_view bytes);
    struct Key {
        const void* address;
        std::string_view name;
    };
    struct Store;

    template <class T>
    static Key key() {
        static char address = 0;
        return {&address, detail::name_of<T>()};
    }

    void set_erased_loader(Key type, std::shared_ptr<void> state, Load read);
    Result<Erased> load_erased(Key type, AssetName name);
    void put_erased(Key type, AssetName name, Erased asset);
    bool unload_erased(Key type, AssetName name);

    std::unique_ptr<Store> store_;
};

}  // namespace weft::media

template <>
inline constexpr weft::Traits weft::traits<weft::media::Assets>{.transient = true};
