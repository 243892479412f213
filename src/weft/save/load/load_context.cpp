// Reads an element of a tree into a described value, through the value's view. Each shape accepts what a save
// writes and what a person would naturally write by hand, and a refusal names the line, the path and what was
// expected.

#include <weft/save/load/private/load_context.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace weft::detail::saving {
namespace {

constexpr std::uint32_t infinity32 = 0x7F800000;
constexpr std::uint64_t infinity64 = 0x7FF0000000000000;

std::string shown(Element item) {
    if (item.token() == Token::array) return "an array";
    if (item.token() == Token::object) return "an object";
    return excerpt(to_json(item.scalar()));
}

template <class Named>
std::vector<std::string_view> names_of(std::span<const Named> all) {
    std::vector<std::string_view> names;
    for (const Named& one : all) names.push_back(one.name);
    return names;
}

template <class Named>
const Named* find_named(std::span<const Named> all, std::string_view name) {
    const auto found =
        std::find_if(all.begin(), all.end(), [&](const Named& one) { return one.name == name; });
    return found == all.end() ? nullptr : &*found;
}

double double_in(const Scalar& real) {
    if (real.token == Token::real64) return std::bit_cast<double>(real.bits);
    return double{std::bit_cast<float>(static_cast<std::uint32_t>(real.bits))};
}

std::optional<Scalar> parse_whole(std::string_view text) {
    const bool negative = text.starts_with('-');
    const auto magnitude = parse_integer<std::uint64_t>(text.substr(negative ? 1 : 0));
    if (!magnitude) return std::nullopt;
    return Scalar{negative ? Token::negative : Token::natural, *magnitude};
}

/// The bits that "inf", "-inf", "nan" or "nan:" and hex digits stand for.
std::optional<std::uint64_t> parse_special(std::string_view text, bool is_float) {
    const std::uint64_t infinity = is_float ? infinity32 : infinity64;
    const std::uint64_t plain_nan = is_float ? plain_nan32 : plain_nan64;
    if (text == "inf") return infinity;
    if (text == "-inf") return infinity | 1ULL << (is_float ? 31U : 63U);
    if (text == "nan") return plain_nan;
    const auto bits =
        text.starts_with("nan:") ? parse_integer<std::uint64_t>(text.substr(4), 16) : std::nullopt;
    if (!bits) return std::nullopt;
    const bool of_float = *bits >> 32U == 0;
    if (of_float ? (*bits & 0x7FFFFFFFU) <= infinity32 : (*bits << 1U >> 1U) <= infinity64)
        return std::nullopt;
    return of_float == is_float ? *bits : plain_nan;
}

/// Whether the record is a pair or a tuple, which an array can stand for.
bool takes_array(const Description& record) {
    const std::span<const Field> fields = record.fields;
    return is_numbered(fields) ||
           (fields.size() == 2 && fields[0].name == "first" && fields[1].name == "second");
}

/// Whether reading the item overwrites every part of a value.
bool leaves_nothing_out(const Description& described, Element item) {
    const Description& type = plain_form(described);
    if (type.shape == Shape::record && item.token() == Token::object) {
        return std::ranges::all_of(type.fields, [&](const Field& field) {
            const std::optional<Element> member = item.find(field.name);
            return member && leaves_nothing_out(field.type(), *member);
        });
    }
    if (type.shape == Shape::record && item.token() == Token::array && item.size() == type.fields.size()) {
        Element next = item.begin();
        return std::ranges::all_of(type.fields, [&](const Field& field) {
            return leaves_nothing_out(field.type(), std::exchange(next, next.end()));
        });
    }
    const bool wraps = type.shape == Shape::optional && plain_form(type.element()).shape == Shape::optional;
    if (type.shape == Shape::optional && !wraps) return leaves_nothing_out(type.element(), item);
    if ((type.shape != Shape::array && !wraps) || item.token() != Token::array) return true;
    for (const Element element : item) {
        if (!leaves_nothing_out(type.element(), element)) return false;
    }
    return true;
}

}  // namespace

bool LoadContext::refuse(std::string_view why) {
    error_ = join({subject ? subject() : "", why});
    return false;
}

Result<> LoadContext::finish(bool succeeded) {
    if (!succeeded) return Error{from_source(options_.source, error_)};
    for (const std::string& note : notes_) options_.unknown->push_back(from_source(options_.source, note));
    return {};
}

bool LoadContext::unknown(std::string_view what, std::string_view name, std::optional<Element> at,
                          const std::function<std::vector<std::string_view>()>& known) {
    std::string message = join({in_quotes(name), " is not a known ", what, ". "});
    if (options_.unknown != nullptr && !reported_.insert(message).second) return true;
    // Finding a line takes a pass over the text, which a file full of unknown names must not multiply.
    constexpr std::size_t most_located = 32;
    if (notes_.size() < most_located)
        message = join({at ? at->where() : "", message, suggest(name, known())});
    if (options_.unknown == nullptr) return refuse(message);
    notes_.push_back(join({subject ? subject() : "", message}));
    return afford(2, message.size());
}

bool LoadContext::mismatch(Element item, std::string_view wanted) {
    return refuse(item, {"expected ", wanted, ", but found ", shown(item), "."});
}

bool LoadContext::expect(Element item, Token token) {
    return item.token() == token || mismatch(item, token == Token::array    ? "an array"
                                                   : token == Token::object ? "an object"
                                                                            : "a string");
}

bool LoadContext::expect_length(Element array, std::size_t length) {
    return array.size() == length ||
           refuse(array, {"expected ", std::to_string(length), " elements, but found ",
                          std::to_string(array.size()), "."});
}

bool LoadContext::expect_keys(Element object, Words keys) {
    if (!expect(object, Token::object)) return false;
    for (const Element member : object) {
        if (!expect_key(member, keys)) return false;
    }
    return true;
}

bool LoadContext::expect_key(Element member, Words keys) {
    return std::find(keys.begin(), keys.end(), member.key()) != keys.end() ||
           unknown("key", member.key(), member, [&] { return std::vector(keys); });
}

bool LoadContext::skip_section(std::string_view name) {
    if (!allows_unknown()) return true;
    std::string message =
        join({in_quotes(name), " is not a known section. It is optional, and was left out."});
    if (!afford(2, sizeof(std::string) + message.size())) return false;
    if (reported_.insert(message).second) notes_.push_back(std::move(message));
    return true;
}

bool LoadContext::leave_out(std::string_view why, std::optional<Element> at) {
    if (allows_unknown() && !reported_.emplace(why).second) return true;
    std::string message = join({at ? at->where() : "", why});
    if (!allows_unknown()) return refuse(message);
    return afford(2, notes_.emplace_back(std::move(message)).size());
}

std::optional<Element> LoadContext::require(Element object, std::string_view key) {
    const std::optional<Element> member = object.find(key);
    if (!member) refuse(object, {in_quotes(key), " is missing."});
    return member;
}

bool LoadContext::look_up(Category category, std::string_view name, std::optional<Element> at,
                          const Listing*& listing) {
    listing = catalog.find(category, name);
    return listing != nullptr || catalog.drops(name) ||
           unknown(name_of(category), name, at, [&] { return catalog.names(category); });
}

bool LoadContext::read_integer(Element item, Scalar given, bool is_key, const ValueView& value) {
    const Description& type = value.type();
    const std::string_view text = given.text;
    const auto out_of_range = [&](std::string_view number) {
        return refuse(item, {number, " is out of range: it must be ", value.range().text(), "."});
    };
    if (given.token == Token::string) {
        const std::string* renamed = catalog.redirect(type, text);
        if (const Enumerator* named = find_named(type.enumerators, renamed != nullptr ? *renamed : text))
            return value.set_bits(named->value) || out_of_range(in_quotes(text));
        const std::optional<Scalar> whole = parse_whole(text);
        if (whole && (is_key || type.size == 8 || whole->bits > largest_exact)) {
            given = *whole;
        } else if (!type.enumerators.empty()) {
            return refuse(item, {in_quotes(text), " is not a value of ", type.name, ". ",
                                 suggest(text, names_of(type.enumerators))});
        } else if (is_key) {
            return refuse(item, {"the key ", in_quotes(text), " is not a whole number."});
        }
    }
    if (type.shape == Shape::boolean) {
        return given.token == Token::boolean ? value.set_bits(given.bits) : mismatch(item, "true or false");
    }
    if (given.token == Token::real32 || given.token == Token::real64) {
        const double real = double_in(given);
        if (real != std::trunc(real)) return mismatch(item, "a whole number");
        // Larger ones may have been rounded on the way here.
        const bool exact = std::abs(real) <= static_cast<double>(largest_exact);
        if (!exact && type.size == 8 && std::abs(real) < 0x1p63) {
            return refuse(item, {shown(item), " may have been rounded. Write it in plain digits."});
        }
        given = {real < 0 || !exact ? Token::negative : Token::natural,
                 exact ? static_cast<std::uint64_t>(std::abs(real)) : ~std::uint64_t{0}};
    }
    if (given.token != Token::natural && given.token != Token::negative) {
        return mismatch(item, type.enumerators.empty() ? "a whole number" : join({"a value of ", type.name}));
    }
    const bool negative = given.token == Token::negative;
    if (!value.range().holds(negative, given.bits))
        return out_of_range(is_key ? in_quotes(text) : shown(item));
    return value.set_bits(negative ? 0 - given.bits : given.bits);
}

bool LoadContext::read_real(Element item, Scalar given, bool is_key, const ValueView& value) {
    const Description& type = value.type();
    // A file that was saved while this was an integer has keys and long numbers in quotes.
    const std::optional<Scalar> whole = given.token == Token::string ? parse_whole(given.text) : std::nullopt;
    if (whole && (is_key || whole->bits > largest_exact)) given = *whole;
    const bool is_float = type.size == sizeof(float);
    std::optional<std::uint64_t> bits;
    if (given.token == Token::string) {
        bits = parse_special(given.text, is_float);
    } else if (given.token == Token::natural || given.token == Token::negative) {
        bits = is_float ? std::bit_cast<std::uint32_t>(static_cast<float>(given.bits))
                        : std::bit_cast<std::uint64_t>(static_cast<double>(given.bits));
        if (given.token == Token::negative) *bits |= 1ULL << (8 * type.size - 1);
    } else if (given.token == Token::real32) {
        bits = is_float ? given.bits : std::bit_cast<std::uint64_t>(double_in(given));
    } else if (given.token == Token::real64) {
        bits = is_float ? item.nearest_float() : given.bits;
        if (is_float && (*bits & 0x7FFFFFFFU) == infinity32 && (given.bits << 1U >> 1U) != infinity64) {
            return refuse(item, {shown(item), " is out of range for a float."});
        }
    }
    return bits ? value.set_bits(*bits) : mismatch(item, "a number");
}

bool LoadContext::read_string(Element item, std::string& value) {
    const std::optional<Element> hex = item.find("hex");
    if (!hex || item.size() != 1) {
        if (!expect(item, Token::string) || !afford(1, item.scalar().text.size())) return false;
        value = item.scalar().text;
        return true;
    }
    if (!expect(*hex, Token::string)) return false;
    value.clear();
    for (std::string_view digits = hex->scalar().text; !digits.empty(); digits.remove_prefix(2)) {
        const auto byte = parse_integer<unsigned char>(digits.substr(0, 2), 16);
        if (!byte || digits.size() < 2) return mismatch(*hex, "two hex digits for each byte");
        value += static_cast<char>(*byte);
    }
    return afford(1, value.size());
}

bool LoadContext::read_handle(Element item, std::string_view text, const ValueView& value) {
    if (resolve) {
        const Result<Entity> named = resolve(text);
        if (named) value.set_entity(*named);
        return named || refuse(item, {named.error().message});
    }
    const std::optional<Entity> handle = parse_handle(text);
    if (handle) value.set_entity(*handle);
    return handle || refuse(item, {in_quotes(text), " is not an entity's handle, such as \"12v3\"."});
}

bool LoadContext::read_record(Element item, const ValueView& value) {
    const Description& type = value.type();
    if (item.token() == Token::string && type.fields.size() == 1 &&
        type.fields[0].type().shape == Shape::string) {
        return read_value(item, value.field(type.fields[0]));
    }
    if (item.token() == Token::array && takes_array(type)) return read_tuple(item, value);
    if (item.token() != Token::object) {
        if (is_numbered(type.fields)) return expect(item, Token::array);
        return mismatch(item,
                        type.fields.empty() ? "{}" : join({"an object with the fields of ", type.name}));
    }
    for (const Element member : item) {
        const Field* field = find_named(type.fields, member.key());
        if (const std::string* renamed = field == nullptr ? catalog.redirect(type, member.key()) : nullptr) {
            if (renamed->empty()) continue;
            for (const Element other : item) {
                const std::string* also = other == member ? nullptr : catalog.redirect(type, other.key());
                if ((also != nullptr ? *also : other.key()) != *renamed) continue;
                return refuse(member, {in_quotes(member.key()), " and ", in_quotes(other.key()),
                                       " are the same field. Remove one."});
            }
            field = find_named(type.fields, *renamed);
        }
        if (field != nullptr ? !read_value(member, value.field(*field))
                             : !unknown(join({"field of ", type.name}), member.key(), member,
                                        [&] { return names_of(type.fields); })) {
            return false;
        }
    }
    return true;
}

bool LoadContext::read_tuple(Element item, const ValueView& value) {
    Element next = item.begin();
    return expect_length(item, value.type().fields.size()) &&
           std::ranges::all_of(value.type().fields, [&](const Field& field) {
               return read_value(std::exchange(next, next.end()), value.field(field));
           });
}

bool LoadContext::read_sequence(Element item, const ValueView& value) {
    const Description& type = value.type();
    if (!expect(item, Token::array)) return false;
    if (type.shape == Shape::array && !expect_length(item, type.length)) return false;
    if (!type.can_hold(item.size())) return refuse(item, {past_capacity(type, item.size())});
    if (!afford(item.size(), element_cost(type))) return false;
    return value.fill(item.size(), [&, next = item.begin()](const ValueView& element) mutable {
        return read_value(std::exchange(next, next.end()), element);
    });
}

bool LoadContext::read_optional(Element item, const ValueView& value) {
    const std::size_t count = item.token() == Token::null ? 0 : 1;
    if (!afford(count, element_cost(value.type()))) return false;
    return value.fill(count, [&](const ValueView& element) {
        if (plain_form(element.type()).shape != Shape::optional) return read_value(item, element);
        if (item.token() == Token::array && item.size() == 1) return read_value(item.begin(), element);
        return mismatch(item, "null, or an array of one");
    });
}

bool LoadContext::read_key(Element member, const ValueView& key) {
    switch (key.type().shape) {
        case Shape::string:
            key.text().assign(member.key());
            return afford(1, member.key().size());
        case Shape::entity:
            return read_handle(member, member.key(), key);
        case Shape::signed_integer:
        case Shape::unsigned_integer:
            return read_integer(member, {Token::string, 0, member.key()}, true, key);
        case Shape::converted: {
            const Temporary plain{key.type().element()};
            return read_key(member, plain.view()) && convert(member, plain, key);
        }
        case Shape::real:
            if (!parse_whole(member.key())) break;
            return read_real(member, {Token::string, 0, member.key()}, true, key);
        case Shape::boolean:
        case Shape::record:
        case Shape::array:
        case Shape::vector:
        case Shape::optional:
        case Shape::map:
        case Shape::set:
        case Shape::variant:
            break;
    }
    return refuse(member, {"a map with keys of ", key.type().name, " is an array of [key, value] pairs."});
}

bool LoadContext::read_map(Element item, const ValueView& value) {
    const Description& type = value.type();
    const bool in_pairs = item.token() == Token::array;
    if (!in_pairs && !expect(item, Token::object)) return false;
    if (!afford(item.size(), element_cost(type))) return false;
    value.resize(0);
    for (const Element entry : item) {
        if (in_pairs && (entry.token() != Token::array || entry.size() != 2)) {
            return mismatch(entry, "a [key, value] pair");
        }
        const Temporary key{type.key()};
        if (!(in_pairs ? read_value(entry.begin(), key.view()) : read_key(entry, key.view()))) return false;
        const std::optional<ValueView> mapped = value.insert(key.view());
        if (!mapped) return refuse(entry, {"the map has this key twice. Remove one."});
        if (!read_value(in_pairs ? ++entry.begin() : entry, *mapped)) return false;
    }
    return true;
}

bool LoadContext::read_set(Element item, const ValueView& value) {
    if (!expect(item, Token::array) || !afford(item.size(), element_cost(value.type()))) return false;
    value.resize(0);
    for (const Element entry : item) {
        const Temporary element{value.type().element()};
        if (!read_value(entry, element.view())) return false;
        if (!value.insert(element.view()))
            return refuse(entry, {"the set has this element twice. Remove one."});
    }
    return true;
}

bool LoadContext::read_variant(Element item, const ValueView& value) {
    const Description& type = value.type();
    const bool is_bare = item.token() == Token::string;
    if (!is_bare && (item.token() != Token::object || item.size() != 1)) {
        return refuse(item, {"expected an object with one key, which names an alternative, but found ",
                             shown(item), ". ", known_alternatives(type)});
    }
    const std::string_view name = is_bare ? item.scalar().text : item.begin().key();
    const std::string* renamed = catalog.redirect(type, name);
    const Field* alternative = find_named(type.fields, renamed != nullptr ? *renamed : name);
    // A file from before the variant's WEFT_VARIANT has its position.
    const auto position = alternative == nullptr ? parse_integer<std::size_t>(name) : std::nullopt;
    if (position && *position < type.fields.size()) alternative = &type.fields[*position];
    if (alternative == nullptr) {
        return refuse(
            item, {in_quotes(name), " is not an alternative of ", type.name, ". ", known_alternatives(type)});
    }
    if (!afford(1, default_cost(alternative->type()))) return false;
    // It starts from a default value even if the variant holds this alternative, so it inherits nothing.
    const ValueView chosen = value.choose(static_cast<std::size_t>(alternative - type.fields.data()));
    return is_bare || read_value(item.begin(), chosen);
}

bool LoadContext::convert(Element item, const Temporary& plain, const ValueView& value) {
    const Result<> converted = value.set_plain(plain.view());
    return converted || refuse(item, {converted.error().message});
}

bool LoadContext::read_value(Element item, const ValueView& value) {
    const Description& type = value.type();
    switch (type.shape) {
        case Shape::boolean:
        case Shape::signed_integer:
        case Shape::unsigned_integer:
            return read_integer(item, item.scalar(), false, value);
        case Shape::real:
            return read_real(item, item.scalar(), false, value);
        case Shape::string:
            return read_string(item, value.text());
        case Shape::entity:
            if (item.token() == Token::string) return read_handle(item, item.scalar().text, value);
            value.set_entity({});
            return item.token() == Token::null || mismatch(item, "an entity, in quotes, or null");
        case Shape::record:
            return read_record(item, value);
        case Shape::array:
        case Shape::vector:
            return read_sequence(item, value);
        case Shape::optional:
            return read_optional(item, value);
        case Shape::map:
            return read_map(item, value);
        case Shape::set:
            return read_set(item, value);
        case Shape::variant:
            return read_variant(item, value);
        case Shape::converted:
            break;
    }
    // A default value may have no plain form, so it is asked for one only if the item leaves fields out.
    const bool has_gaps = plain_form(type).shape == Shape::record && !leaves_nothing_out(type, item);
    const Temporary plain = has_gaps ? Temporary::plain_of(value) : Temporary{type.element()};
    return read_value(item, plain.view()) && convert(item, plain, value);
}

}  // namespace weft::detail::saving
