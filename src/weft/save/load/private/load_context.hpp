#pragma once

// What every reader of a file shares: its options, its error, and the way from a tree to a value.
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
#include <weft/save/codec/private/forecast.hpp>
#include <weft/save/io/options.hpp>
#include <weft/save/io/private/budget.hpp>
#include <weft/save/schema/private/catalog.hpp>
#include <weft/save/tree/private/tree.hpp>

namespace weft::detail::saving {

using Words = std::initializer_list<std::string_view>;

class LoadContext {
public:
    LoadContext(const Catalog& known, const LoadOptions& options)
        : catalog(known), limits(options.limits), budget(options.limits.max_memory), options_(options) {}

    [[nodiscard]] Forecast start_forecast() const {
        return Forecast{
            [this](const Description& type, std::string_view name) { return catalog.redirect(type, name); }};
    }

    bool refuse(std::string_view why);
    bool refuse(Element at, Words why) { return refuse(at.where() + join(why)); }
    /// Refuses with the result's error, if it has one.
    bool check(const Result<>& result) { return result || refuse(result.error().message); }
    bool afford(std::size_t count, std::size_t size) {
        return budget.spend(count, size) || refuse(budget.complaint());
    }

    /// Requires room for what is forecast, and spends nothing.
    bool has_room(const Forecast& forecast) {
        return forecast.bytes() <= budget.left() || refuse(budget.complaint());
    }

    [[nodiscard]] bool allows_unknown() const { return options_.unknown != nullptr; }

    /// Returns the outcome of the load. After a success, it also reports the unknown names that were left
    /// out.
    Result<> finish(bool succeeded);

    /// Requires an array, an object or a string.
    bool expect(Element item, Token token);
    /// Requires an object with no other keys than these.
    bool expect_keys(Element object, Words keys);
    /// Refuses a member whose key is none of these, or notes it if the options allow that.
    bool expect_key(Element member, Words keys);
    /// Notes, if the options ask for notes, that an unknown optional section is left out.
    bool skip_section(std::string_view name);
    /// Refuses what the game has no place for, or notes it if the options allow that. `why` is a sentence.
    bool leave_out(std::string_view why, std::optional<Element> at);
    /// Requires an object's member.
    std::optional<Element> require(Element object, std::string_view key);

    /// Sets `listing` to null for a type that is dropped, or unknown and allowed to be.
    bool look_up(Category category, std::string_view name, std::optional<Element> at,
                 const Listing*& listing);

    /// Overwrites what the item mentions, so a record keeps its other fields.
    bool read(const Description& type, Element item, void* value) { return read_value(item, {type, value}); }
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
    /// Refuses an unknown name, or notes it if the options allow that. `what` is as in "field of Position".
    bool unknown(std::string_view what, std::string_view name, std::optional<Element> at,
                 const std::function<std::vector<std::string_view>()>& known);
    bool expect_length(Element array, std::size_t length);
    bool mismatch(Element item, std::string_view wanted);

    // These take the scalar beside its item, since it may be the item's key.
    bool read_integer(Element item, Scalar given, bool is_key, const ValueView& value);
    bool read_handle(Element item, std::string_view text, const ValueView& value);
    bool read_key(Element member, const ValueView& key);

    bool read_value(Element item, const ValueView& value);
    bool read_real(Element item, Scalar given, bool is_key, const ValueView& value);
    bool read_string(Element item, std::string& value);
    bool read_record(Element item, const ValueView& value);
    bool read_tuple(Element item, const ValueView& value);
    bool read_sequence(Element item, const ValueView& value);
    bool read_optional(Element item, const ValueView& value);
    bool read_map(Element item, const ValueView& value);
    bool read_set(Element item, const ValueView& value);
    bool read_variant(Element item, const ValueView& value);
    bool convert(Element item, const Temporary& plain, const ValueView& value);

    const LoadOptions& options_;
    std::string error_;
    std::set<std::string> reported_;
    std::vector<std::string> notes_;
};

}  // namespace weft::detail::saving
