#pragma once

// What every reader of a file shares: its options, its verdict, and the way from a tree to a value.
// A call that returns false has recorded why, and its caller gives up.

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <weft/reflect/fields.hpp>
#include <weft/save/io/options.hpp>
#include <weft/save/io/private/budget.hpp>
#include <weft/save/load/private/forecast.hpp>
#include <weft/save/schema/private/catalog.hpp>
#include <weft/save/tree/private/tree.hpp>

namespace weft::detail::saving {

using Words = std::initializer_list<std::string_view>;

class LoadContext {
public:
    LoadContext(const Catalog& known, const LoadOptions& options)
        : catalog(known), limits(options.limits), budget(options.limits.max_memory), options_(options) {}

    bool refuse(std::string_view why);
    bool refuse(Element at, Words why) { return refuse(at.where() + join(why)); }
    /// Passes on a failure.
    bool check(const Result<>& result) { return result || refuse(result.error().message); }
    bool afford(std::size_t count, std::size_t size) {
        return budget.spend(count, size) || refuse(budget.complaint());
    }

    /// Requires room for what is forecast, and spends nothing.
    bool has_room(const Forecast& forecast) {
        return forecast.bytes() <= budget.left() || refuse(budget.complaint());
    }

    [[nodiscard]] bool allows_unknown() const { return options_.unknown != nullptr; }

    /// The outcome. A success reports the unknown names that were left out.
    Result<> finish(bool succeeded);

    /// Requires an array, an object or a string.
    bool expect(Element item, Token token);
    /// Requires an object with no other keys than these.
    bool expect_keys(Element object, Words keys);
    /// Requires an object's member.
    std::optional<Element> require(Element object, std::string_view key);

    /// Sets `listing` to null for a type that is dropped, or unknown and allowed to be.
    bool look_up(Category category, std::string_view name, std::optional<Element> at,
                 const Listing*& listing);

    /// Overwrites what the item mentions, so a record keeps its other fields.
    bool read(const Description& type, Element item, void* value);
    template <class T>
    bool read(Element item, T& value) {
        return read(description_of<T>(), item, &value);
    }
    /// Leaves the value alone if the object lacks the key.
    template <class T>
    bool read_member(Element object, std::string_view key, T& value) {
        const std::optional<Element> member = object.find(key);
        return !member || read(*member, value);
    }

    const Catalog& catalog;
    const LoadLimits& limits;
    Budget budget;
    /// If set, gives the entity that a string names. Otherwise strings are handles.
    std::function<Result<Entity>(std::string_view name)> resolve;
    /// If set, says what is being read, to go before a message.
    std::function<std::string()> subject;

private:
    /// `what` is as in "field of Position".
    bool unknown(std::string_view what, std::string_view name, std::optional<Element> at,
                 const std::function<std::vector<std::string_view>()>& known);
    bool mismatch(Element item, std::string_view wanted);

    // These take the scalar beside its item, since it may be the item's key.
    bool read_integer(const Description& type, Element item, Scalar given, bool is_key, void* value);
    bool read_handle(Element item, std::string_view text, void* value);
    bool read_key(const Description& type, Element member, void* key);

    bool read_real(const Description& type, Element item, void* value);
    bool read_string(Element item, std::string& value);
    bool read_record(const Description& type, Element item, void* value);
    bool read_sequence(const Description& type, Element item, void* value);
    bool read_optional(const Description& type, Element item, void* value);
    bool read_map(const Description& type, Element item, void* value);
    bool convert(const Description& type, Element item, void* plain, void* value);

    const LoadOptions& options_;
    std::string error_;
    std::set<std::string> reported_;
    std::vector<std::string> notes_;
};

}  // namespace weft::detail::saving
