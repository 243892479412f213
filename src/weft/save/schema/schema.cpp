// Fills a schema's catalog. Each call checks its arguments at once, so that a clash of names or an impossible
// version is reported where it was written, and not at some later load.

#include <weft/save/schema/schema.hpp>

#include <algorithm>

#include <weft/save/io/private/text.hpp>
#include <weft/save/schema/private/catalog.hpp>
#include <weft/seams/detail/state.hpp>
#include <weft/weft.hpp>

namespace weft {
using detail::fail;
using detail::saving::Catalog;
using detail::saving::in_quotes;
using detail::saving::Listing;

Schema::Entry Schema::Entry::version(std::uint32_t number) {
    Listing& listing = catalog_->listings_[index_];
    if (number == 0) fail({"Schema: the versions of ", in_quotes(listing.name), " start at 1."});
    if (!listing.codec)
        fail({"Schema: the link kind ", in_quotes(listing.name), " has no values to version."});
    listing.version = number;
    return *this;
}

Schema::Entry Schema::Entry::formerly(std::string_view name) {
    catalog_->claim_name(index_, name);
    return *this;
}

Schema::Entry Schema::Entry::add(detail::saving::Migration migration) {
    Listing& listing = catalog_->listings_[index_];
    if (migration.version == 0 || migration.version >= listing.version) {
        fail({"Schema: ", in_quotes(listing.name), " is at version ", std::to_string(listing.version),
              ", so it cannot migrate from version ", std::to_string(migration.version),
              ". Call version() first, with the newest one."});
    }
    const detail::saving::Layout old_layout{migration.from()};  // This also checks that it can be loaded.
    listing.largest_part = std::max(listing.largest_part, old_layout.largest_element());
    auto& migrations = listing.migrations;
    std::erase_if(migrations, [&](const auto& known) { return known.version == migration.version; });
    const auto later = std::find_if(migrations.begin(), migrations.end(),
                                    [&](const auto& known) { return known.version > migration.version; });
    migrations.insert(later, std::move(migration));
    return *this;
}

Schema::Schema() : catalog_(std::make_unique<Catalog>()) {
    component<Name>("weft.name");
    component<Disabled>("weft.disabled");
    component<Stowed>("weft.stowed");
    link<ChildOf>("weft.child_of");
    component<Random>("weft.random");
    resource<Random>("weft.random");
    local<Random>("weft.random");
    local<detail::LastTurn>("weft.last_turn");
    for (Listing& listing : catalog_->listings_) {
        listing.stock = true;
        listing.gives_way =
            listing.type == detail::type_info<Stowed> || listing.type == detail::type_info<detail::LastTurn>;
    }
}

Schema::Schema(const Schema& other) : catalog_(std::make_unique<Catalog>(*other.catalog_)) {}

Schema& Schema::operator=(const Schema& other) {
    if (this != &other) catalog_ = std::make_unique<Catalog>(*other.catalog_);
    return *this;
}

Schema::~Schema() = default;

Schema::Entry Schema::list(Category category, std::string_view name, const detail::TypeInfo& type,
                           detail::Describe description, LinkTraits link) {
    auto& listings = catalog_->listings_;
    if (const Listing* earlier = catalog_->find(category, type)) {
        const auto index = static_cast<std::size_t>(earlier - listings.data());
        if (earlier->name != name && !earlier->stock) {
            fail({"Schema: ", type.name, " is already listed as ", in_quotes(earlier->name),
                  ". Give an older name with formerly()."});
        }
        catalog_->claim_name(index, name);
        listings[index].name = name;
        listings[index].skipped = false;
        listings[index].gives_way = false;
        return {*catalog_, index};
    }

    Listing listing;
    listing.category = category;
    listing.name = name;
    listing.type = &type;
    listing.owner = detail::share(type);
    listing.link = link;
    if (description != nullptr) {
        listing.codec = std::make_shared<detail::saving::Codec>(type, description());
        listing.largest_part = std::max(type.size, listing.codec->layout().largest_element());
    }
    listings.push_back(std::move(listing));
    detail::Finally undo{[&] { listings.pop_back(); }};
    catalog_->claim_name(listings.size() - 1, name);
    undo.dismiss();
    catalog_->by_stem_hash_.emplace(type.stem_hash, listings.size() - 1);
    return {*catalog_, listings.size() - 1};
}

void Schema::skip(TypeId type) {
    const detail::TypeInfo& info = detail::info_of(type);
    catalog_->skipped_.push_back(detail::share(info));
    for (Listing& listing : catalog_->listings_) {
        if (detail::same_type(*listing.type, info)) listing.skipped = true;
    }
}

void Schema::drop(std::string_view name) {
    catalog_->vacate(Category::component, name);
    catalog_->dropped_.emplace(name);
}

void Schema::redirect_field(const detail::Description& type, std::string_view old_name,
                            std::string_view name) {
    std::vector<std::string_view> present;
    for (const detail::Field& field : type.fields) present.push_back(field.name);
    for (const detail::Enumerator& value : type.enumerators) present.push_back(value.name);
    const auto has = [&](std::string_view wanted) {
        return std::count(present.begin(), present.end(), wanted) != 0;
    };
    if (has(old_name)) {
        fail({"Schema: ", type.name, " still has ", in_quotes(old_name),
              ", so it cannot be renamed or dropped. If its meaning has changed, add a migration."});
    }
    if (name.empty() && type.shape != detail::Shape::record) {
        fail({"Schema: ", type.name,
              " has no fields to drop. Rename an old enum value or alternative to one that remains."});
    }
    if (!name.empty() && !has(name)) {
        fail({"Schema: ", type.name, " has no ", in_quotes(name), " to rename ", in_quotes(old_name), " to. ",
              detail::saving::suggest(name, present)});
    }
    auto& redirects = type.made_of != nullptr ? catalog_->defined_redirects_[std::string(type.name)]
                                              : catalog_->redirects_[&type];
    redirects.insert_or_assign(std::string(old_name), std::string(name));
}

}  // namespace weft
