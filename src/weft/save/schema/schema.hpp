#pragma once

// Files and hashes know a type only by the name that a schema gives it, so C++ types can be renamed freely.
// The schema also records how types have changed, so that older files keep loading.

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>
#include <type_traits>
#include <utility>

#include <weft/reflect/fields.hpp>
#include <weft/reflect/link_traits.hpp>
#include <weft/reflect/type_definition.hpp>

namespace weft {

class Schema;

namespace detail::saving {

class Catalog;

/// What has been listed.
[[nodiscard]] const Catalog& catalog_of(const Schema& schema);

/// What a type is listed as. The numbers are part of the binary format.
enum class Category : std::uint8_t { component, resource, event, local, link };

struct Migration {
    std::uint32_t version = 0;
    Describe from = nullptr;
    Describe to = nullptr;
    /// Assigns to `next`, and may move from `old`.
    std::function<void(void* old, void* next)> apply;
    /// Keeps the two descriptions alive, if they are those of run-time types.
    std::array<SharedType, 2> types{};
};

}  // namespace detail::saving

/// Lists the types that make up a game's state, under the names that files and hashes use.
/// It starts with the core's stock types. Any number of threads may use a schema that none is changing.
///
/// @code
/// weft::Schema schema;
/// schema.component<Position>("position");
/// schema.component<Health>("health").formerly("hit_points");
/// schema.resource<Score>("score");
/// @endcode
class Schema {
public:
    /// Says more about a type that has just been listed. Good until its schema is destroyed or assigned to.
    class Entry {
    public:
        /// The version that saves are written with. The default is 1.
        Entry version(std::uint32_t number);

        /// A name that older files use for the type.
        Entry formerly(std::string_view name);

        /// Reads values saved at version `number` as `Old`, and passes them to `upgrade`. If a migration of a
        /// later version takes what that returns, it runs next, and so on up to the listed type.
        template <class Old, class Upgrade>
        Entry migrate(std::uint32_t number, Upgrade upgrade) {
            using Next = std::remove_cvref_t<std::invoke_result_t<const Upgrade&, Old>>;
            static_assert(!std::is_void_v<Next>, "A migration takes the old value and returns the new one.");
            return add({number, describe<Old>(), describe<Next>(),
                        [upgrade = std::move(upgrade)](void* old, void* next) {
                            detail::with_result(
                                [&] { return upgrade(std::move(*static_cast<Old*>(old))); },
                                [&](Next& result) { *static_cast<Next*>(next) = std::move(result); });
                        }});
        }
        /// As above, for types that are known by id. `upgrade` reads the old value, and fills in one of the
        /// type `next`, which starts as that type's default.
        Entry migrate(std::uint32_t number, TypeId old, TypeId next,
                      std::function<void(const void* old, void* next)> upgrade);

    private:
        friend Schema;
        Entry(detail::saving::Catalog& catalog, std::size_t index) : catalog_(&catalog), index_(index) {}
        Entry add(detail::saving::Migration migration);

        detail::saving::Catalog* catalog_;
        std::size_t index_;
    };

    /// Knows `Name`, `Disabled`, `Stowed`, `ChildOf` and `Random`, as "weft.name" and so on.
    Schema();
    /// An independent copy.
    Schema(const Schema& other);
    /// Replaces all that this schema lists.
    Schema& operator=(const Schema& other);
    /// `Prefabs` and each `Prefab` that were made with it stay good.
    ~Schema();

    /// Lists a component. `T` needs a default constructor, and a description unless it is a tag or an enum.
    template <Component T>
    Entry component(std::string_view name) {
        static_assert(!detail::is_link_only<T>,
                      "This type is a kind of link, not a component. List it with link<Kind>(name).");
        return list(Category::component, name, *detail::type_info<T>, describe<T>());
    }

    /// Lists a resource.
    template <Component T>
    Entry resource(std::string_view name) {
        return list(Category::resource, name, *detail::type_info<T>, describe<T>());
    }

    /// Lists an event, since unread ones are state.
    template <Component T>
    Entry event(std::string_view name) {
        return list(Category::event, name, *detail::type_info<T>, describe<T>());
    }

    /// Lists the `T` of a `Local<T>`, for all systems that have one.
    template <class T>
    Entry local(std::string_view name) {
        return list(Category::local, name, *detail::type_info<T>, describe<T>());
    }

    /// Lists a kind of link. One that carries data needs what a component does, and has versions like one.
    template <class Kind>
    Entry link(std::string_view name) {
        detail::Describe description = nullptr;
        if constexpr (link_traits<Kind>.data) description = describe<Kind>();
        return list(Category::link, name, *detail::type_info<Kind>, description,
                    detail::checked_link_traits<Kind>());
    }

    /// Lists a component by its id. It needs fields unless it is a tag. The schema keeps a run-time type
    /// alive, and gives it to each world that loads a save with it.
    Entry component(TypeId type, std::string_view name) { return list(Category::component, name, type); }
    /// Lists a resource by its id.
    Entry resource(TypeId type, std::string_view name) { return list(Category::resource, name, type); }
    /// Lists an event by its id.
    Entry event(TypeId type, std::string_view name) { return list(Category::event, name, type); }
    /// Lists the type of systems' local values by its id.
    Entry local(TypeId type, std::string_view name) { return list(Category::local, name, type); }
    /// Lists a kind of link by its id. It needs fields if it carries data.
    Entry link(TypeId kind, std::string_view name);

    /// Leaves a type out of hashes, diffs and saves, even if it was listed earlier.
    /// A load keeps the world's resource of that type. A skipped component that is not sparse still decides
    /// which table its entity is in, so a loaded world may loop in another order than the saved one.
    template <class T>
    void skip() {
        skip(TypeId{detail::type_info<T>});
    }
    /// Skips a type that is known only at run time.
    void skip(TypeId type);

    /// Says that what older files call `old_name` is now the field, or enum value, `name` of `T`.
    template <class T>
    void rename_field(std::string_view old_name, std::string_view name) {
        redirect_field(detail::description_of<T>(), old_name, name);
    }
    /// As above, for a type that is known by id.
    void rename_field(TypeId type, std::string_view old_name, std::string_view name);

    /// Says that `T` no longer has a field, so that older files load without it.
    template <class T>
    void drop_field(std::string_view old_name) {
        redirect_field(detail::description_of<T>(), old_name, {});
    }
    /// As above, for a type that is known by id.
    void drop_field(TypeId type, std::string_view old_name) { rename_field(type, old_name, {}); }

    /// Says that the game no longer has the type once listed as `name`, so that older files load without it.
    void drop(std::string_view name);

private:
    friend const detail::saving::Catalog& detail::saving::catalog_of(const Schema& schema);
    using Category = detail::saving::Category;

    template <class T>
    static constexpr detail::Describe describe() {
        static_assert(
            std::is_default_constructible_v<T>,
            "A saved type needs a default constructor: loading starts from T{}, then sets its fields.");
        return detail::description_of<std::remove_const_t<T>>;
    }

    Entry list(Category category, std::string_view name, const detail::TypeInfo& type,
               detail::Describe description, LinkTraits link = {});
    Entry list(Category category, std::string_view name, TypeId type);
    void redirect_field(const detail::Description& type, std::string_view old_name, std::string_view name);

    std::unique_ptr<detail::saving::Catalog> catalog_;
};

}  // namespace weft
