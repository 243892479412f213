// The questions that saving and loading ask of a schema, such as which migrations lead from a saved version
// to the present one. None of them changes the catalog, so any number of threads may ask.

#include <weft/save/schema/private/catalog.hpp>

#include <algorithm>

#include <weft/save/io/private/text.hpp>

namespace weft::detail::saving {

Result<std::vector<const Migration*>> Listing::migrations_from(std::uint64_t saved) const {
    std::vector<const Migration*> chain;
    if (saved == version) return chain;
    const auto refusal = [&](std::initializer_list<std::string_view> why) {
        return Error{
            join({name_of(category), " ", in_quotes(name), " was saved at version ", std::to_string(saved),
                  ", and the schema is at version ", std::to_string(version), ". ", join(why)})};
    };
    if (saved > version) return refusal({"The save is from a newer version of the game."});
    for (const Migration& migration : migrations) {
        if (migration.version >= version) break;
        if (chain.empty() ? migration.version == saved : &migration.from() == &chain.back()->to())
            chain.push_back(&migration);
    }
    if (chain.empty())
        return refusal({"Add .migrate<Old>(", std::to_string(saved), ", upgrade) to its entry."});
    if (&chain.back()->to() != &codec->description()) {
        return refusal(
            {"Its migrations stop at ", chain.back()->to().name, ". Add one that takes that type."});
    }
    return chain;
}

const Listing* Catalog::find(Category category, const TypeInfo& type) const {
    const Listing* found = nullptr;
    for (auto [entry, end] = by_stem_hash_.equal_range(type.stem_hash); entry != end; ++entry) {
        const Listing& listing = listings_[entry->second];
        if (listing.category != category || !same_type(*listing.type, type)) continue;
        if (listing.type == &type) return &listing;
        if (type.defined != nullptr ? same_definition(*listing.type, type) : listing.type->size == type.size)
            found = &listing;
    }
    return found;
}

const Listing* Catalog::find(Category category, std::string_view name) const {
    const auto& indices = by_name_[static_cast<std::size_t>(category)];
    const auto entry = indices.find(name);
    return entry == indices.end() ? nullptr : &listings_[entry->second];
}

std::vector<std::string_view> Catalog::names(Category category) const {
    std::vector<std::string_view> found;
    for (const Listing& listing : listings_) {
        if (listing.category == category) found.emplace_back(listing.name);
    }
    return found;
}

std::size_t Catalog::largest_part() const {
    return listings_.empty() ? 0
                             : std::ranges::max_element(listings_, {}, &Listing::largest_part)->largest_part;
}

bool Catalog::skips(const TypeInfo& type) const {
    return std::any_of(skipped_.begin(), skipped_.end(),
                       [&](const SharedType& other) { return same_type(*other, type); });
}

std::vector<const TypeInfo*> Catalog::kept_resources() const {
    std::vector<const TypeInfo*> kept;
    for (const SharedType& type : skipped_) {
        const Listing* listing = find(Category::resource, *type);
        if (listing == nullptr || listing->skipped) kept.push_back(type.get());
    }
    return kept;
}

const std::string* Catalog::redirect(const Description& type, std::string_view old_name) const {
    const auto find_in = [&](const auto& redirects, const auto& key) -> const std::string* {
        const auto names = redirects.find(key);
        if (names == redirects.end()) return nullptr;
        const auto entry = names->second.find(old_name);
        return entry == names->second.end() ? nullptr : &entry->second;
    };
    return type.made_of != nullptr ? find_in(defined_redirects_, type.name) : find_in(redirects_, &type);
}

void Catalog::vacate(Category category, std::string_view name) {
    auto& indices = by_name_[static_cast<std::size_t>(category)];
    const auto entry = indices.find(name);
    if (entry == indices.end()) return;
    Listing& listing = listings_[entry->second];
    if (!listing.gives_way) return;
    std::string other{name};
    while (indices.contains(other) || drops(other)) other += '_';
    indices.emplace(other, entry->second);
    indices.erase(entry);
    listing.name = std::move(other);
}

void Catalog::claim_name(std::size_t index, std::string_view name) {
    const Listing& listing = listings_[index];
    if (!is_name(name)) {
        fail({"Schema: ", in_quotes(name), " cannot be the name of ", listing.type->name,
              ". Use 1 to 255 bytes of UTF-8 without control characters."});
    }
    if (find(listing.category, name) != &listing) vacate(listing.category, name);
    const std::size_t owner =
        by_name_[static_cast<std::size_t>(listing.category)].emplace(name, index).first->second;
    if (owner != index) {
        fail({"Schema: the ", name_of(listing.category), " name ", in_quotes(name), " is taken by ",
              listings_[owner].type->name, ". Give ", listing.type->name, " another."});
    }
}

const Listing* Inventory::find(Category category, const TypeInfo& type) {
    const Listing* listing = catalog_.find(category, type);
    if (listing != nullptr) return listing->skipped ? nullptr : listing;
    if (catalog_.skips(type)) return nullptr;
    if (type.defined != nullptr) has_defined_ = true;
    missing_.insert(join({name_of(category), "<", type.name, ">"}));
    return nullptr;
}

void Inventory::require_complete(std::string_view call) const {
    if (missing_.empty()) return;
    std::string list;
    for (const std::string& type : missing_) list += join({list.empty() ? "" : ", ", type});
    fail({call, ": the world has state that the schema does not know: ", list, ". List each, as in schema.",
          *missing_.begin(),
          "(\"name\"), or leave it out with schema.skip<T>() if no other state depends on it.",
          has_defined_ ? " A run-time type is listed or skipped by its id, and must have the same definition "
                         "as the one that was listed."
                       : ""});
}

const Catalog& catalog_of(const Schema& schema) {
    return *schema.catalog_;
}

}  // namespace weft::detail::saving
