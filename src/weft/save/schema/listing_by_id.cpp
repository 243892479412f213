// The calls of `Schema` that take a `TypeId` in place of a C++ type. They find at run time what the templates
// know at compile time, and then take the same path.

#include <weft/save/schema/private/catalog.hpp>
#include <weft/save/schema/schema.hpp>

namespace weft {
namespace {

/// All tags are saved alike.
struct AnyTag {};

const detail::Description& saved_description(TypeId id) {
    const detail::TypeInfo& type = detail::info_of(id);
    if (!type.has_default())
        detail::fail({"Schema: ", type.name, " needs a default constructor to be loaded."});
    if (type.describe) return type.describe();
    if (type.size == 0) return detail::description_of<AnyTag>();
    detail::fail(
        {"Schema: ", type.name, " has no description, so it cannot be saved. ",
         type.defined != nullptr ? "Define it with fields" : "Describe it with WEFT_FIELDS or WEFT_ENUM",
         ", or leave it out with skip()."});
}

}  // namespace

Schema::Entry Schema::list(Category category, std::string_view name, TypeId type) {
    if (category == Category::component && detail::excludes_component(type.link_traits()))
        detail::fail({"Schema: ", type.name(), " is a kind of link, not a component. List it with link()."});
    return list(category, name, detail::info_of(type), detail::Describe{saved_description(type)});
}

Schema::Entry Schema::link(TypeId kind, std::string_view name) {
    detail::Describe description = nullptr;
    if (kind.link_traits().data) description = detail::Describe{saved_description(kind)};
    return list(Category::link, name, detail::info_of(kind), description, kind.link_traits());
}

void Schema::rename_field(TypeId type, std::string_view old_name, std::string_view name) {
    redirect_field(saved_description(type), old_name, name);
}

Schema::Entry Schema::Entry::migrate(std::uint32_t number, TypeId old, TypeId next,
                                     std::function<void(const void* old, void* next)> upgrade) {
    if (!upgrade) detail::fail("Schema: migrate() was given an empty function.");
    return add({number,
                detail::Describe{saved_description(old)},
                detail::Describe{saved_description(next)},
                std::move(upgrade),
                {detail::share(detail::info_of(old)), detail::share(detail::info_of(next))}});
}

}  // namespace weft
