#include <weft/save/schema.hpp>

#include <algorithm>

#include <weft/save/private/catalog.hpp>
#include <weft/save/private/text.hpp>
#include <weft/weft.hpp>

namespace weft {
namespace detail::saving {

Result<std::vector<const Migration*>> Listing::migrations_from(std::uint64_t saved) const {
    std::vector<const Migration*> chain;
    if (saved == version) return chain;
    const auto refusal = [&](std::initializer_list<std::string_view> why) {
        return Error{
            join({name_of(role), " ", in_quotes(name), " was saved at version ", std::to_string(saved),
                  ", and the schema is at version ", std::to_string(version), ". ", join(why)})};
    };
    if (saved > version) return refusal({"The save is from a newer version of the game."});
    for (const Migration& step : migrations) {
        if (step.version >= version) break;
        if (chain.empty() ? step.version == saved : &step.from() == &chain.back()->to())
            chain.push_back(&step);
    }
    if (chain.empty())
        return refusal({"Add .migrate<Old>(", std::to_string(saved), ", upgrade) to its entry."});
    if (&chain.back()->to() != &codec->description()) {
        return refusal(
            {"Its migrations stop at ", chain.back()->to().name, ". Add one that takes that type."});
    }
    return chain;
}

const Listing* Catalog::find(Role role, const TypeInfo& type) const {
    const Listing* found = nullptr;
    for (auto [entry, end] = by_name_hash_.equal_range(type.name_hash); entry != end; ++entry) {
        const Listing& listing = listings_[entry->second];
        if (listing.role != role || !same_type(*listing.type, type)) continue;
        if (listing.type == &type) return &listing;
        if (listing.type->size == type.size) found = &listing;
    }
    return found;
}

const Listing* Catalog::find(Role role, std::string_view name) const {
    const auto& indices = by_name_[static_cast<std::size_t>(role)];
    const auto entry = indices.find(name);
    return entry == indices.end() ? nullptr : &listings_[entry->second];
}

std::vector<std::string_view> Catalog::names(Role role) const {
    std::vector<std::string_view> found;
    for (const Listing& listing : listings_) {
        if (listing.role == role) found.emplace_back(listing.name);
    }
    return found;
}

bool Catalog::skips(const TypeInfo& type) const {
    if (type.binary == nullptr) return skipped_by_name_.contains(type.name);
    return std::any_of(skipped_.begin(), skipped_.end(),
                       [&](const TypeInfo* other) { return same_type(*other, type); });
}

std::vector<const TypeInfo*> Catalog::kept_resources() const {
    std::vector<const TypeInfo*> kept = skipped_;
    std::erase_if(kept, [&](const TypeInfo* type) {
        const Listing* listing = find(Role::resource, *type);
        return listing != nullptr && !listing->skipped;
    });
    return kept;
}

const std::string* Catalog::redirect(const Description& type, std::string_view old_name) const {
    const auto names = redirects_.find(&type);
    if (names == redirects_.end()) return nullptr;
    const auto entry = names->second.find(old_name);
    return entry == names->second.end() ? nullptr : &entry->second;
}

void Catalog::claim_name(std::size_t index, std::string_view name) {
    const Listing& listing = listings_[index];
    if (!is_name(name)) {
        fail({"Schema: ", in_quotes(name), " cannot be the name of ", listing.type->name,
              ". Use 1 to 255 bytes of UTF-8 without control characters."});
    }
    const std::size_t owner =
        by_name_[static_cast<std::size_t>(listing.role)].emplace(name, index).first->second;
    if (owner != index) {
        fail({"Schema: the ", name_of(listing.role), " name ", in_quotes(name), " is taken by ",
              listings_[owner].type->name, ". Give ", listing.type->name, " another."});
    }
}

const Listing* Inventory::find(Role role, const TypeInfo& type) {
    const Listing* listing = catalog_.find(role, type);
    if (listing != nullptr) return listing->skipped ? nullptr : listing;
    if (!catalog_.skips(type)) missing_.insert(join({name_of(role), "<", type.name, ">"}));
    return nullptr;
}

void Inventory::require_complete(std::string_view call) const {
    if (missing_.empty()) return;
    std::string list;
    for (const std::string& type : missing_) list += join({list.empty() ? "" : ", ", type});
    fail({call, ": the world has state that the schema does not know: ", list, ". List each, as in schema.",
          *missing_.begin(), "(\"name\"), or leave it out with schema.skip<T>()."});
}

const Catalog& catalog_of(const Schema& schema) {
    return *schema.catalog_;
}

}  // namespace detail::saving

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
    const detail::saving::Layout check_loadable{migration.from()};
    auto& steps = listing.migrations;
    std::erase_if(steps, [&](const auto& step) { return step.version == migration.version; });
    const auto later = std::find_if(steps.begin(), steps.end(),
                                    [&](const auto& step) { return step.version > migration.version; });
    steps.insert(later, std::move(migration));
    return *this;
}

Schema::Schema() : catalog_(std::make_unique<Catalog>()) {
    component<Name>("weft.name");
    component<Disabled>("weft.disabled");
    link<ChildOf>("weft.child_of");
    component<Random>("weft.random");
    resource<Random>("weft.random");
    local<Random>("weft.random");
    for (Listing& listing : catalog_->listings_) listing.stock = true;
}

Schema::Schema(const Schema& other) : catalog_(std::make_unique<Catalog>(*other.catalog_)) {}

Schema& Schema::operator=(const Schema& other) {
    if (this != &other) catalog_ = std::make_unique<Catalog>(*other.catalog_);
    return *this;
}

Schema::~Schema() = default;

Schema::Entry Schema::list(Role role, std::string_view name, const detail::TypeInfo& type,
                           detail::Describe description, LinkTraits link) {
    auto& listings = catalog_->listings_;
    if (const Listing* earlier = catalog_->find(role, type)) {
        const auto index = static_cast<std::size_t>(earlier - listings.data());
        if (earlier->name != name && !earlier->stock) {
            fail({"Schema: ", type.name, " is already listed as ", in_quotes(earlier->name),
                  ". Give an older name with formerly()."});
        }
        catalog_->claim_name(index, name);
        listings[index].name = name;
        listings[index].skipped = false;
        return {*catalog_, index};
    }

    Listing listing;
    listing.role = role;
    listing.name = name;
    listing.type = &type;
    listing.link = link;
    if (description != nullptr) listing.codec = std::make_shared<detail::saving::Codec>(type, description());
    listings.push_back(std::move(listing));
    detail::Finally undo{[&] { listings.pop_back(); }};
    catalog_->claim_name(listings.size() - 1, name);
    undo.dismiss();
    catalog_->by_name_hash_.emplace(type.name_hash, listings.size() - 1);
    return {*catalog_, listings.size() - 1};
}

void Schema::skip(TypeId type) {
    const detail::TypeInfo& info = detail::info_of(type);
    if (info.binary == nullptr) {
        catalog_->skipped_by_name_.emplace(info.name);
        return;
    }
    catalog_->skipped_.push_back(&info);
    for (Listing& listing : catalog_->listings_) {
        if (detail::same_type(*listing.type, info)) listing.skipped = true;
    }
}

void Schema::drop(std::string_view name) {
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
        fail(
            {"Schema: ", type.name, " has no fields to drop. Rename an old enum value to one that remains."});
    }
    if (!name.empty() && !has(name)) {
        fail({"Schema: ", type.name, " has no ", in_quotes(name), " to rename ", in_quotes(old_name), " to. ",
              detail::saving::suggest(name, present)});
    }
    catalog_->redirects_[&type].insert_or_assign(std::string(old_name), std::string(name));
}

}  // namespace weft
