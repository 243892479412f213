// Makes a layout from a type's description or from a file, and walks encoded bytes by it to check them or to
// pass them on as JSON. It never touches a value in memory, so it serves a file whose types the program
// lacks.

#include <weft/save/codec/private/layout.hpp>

#include <algorithm>
#include <limits>
#include <string_view>
#include <unordered_set>

#include <weft/save/io/private/budget.hpp>
#include <weft/save/io/private/text.hpp>

namespace weft::detail::saving {
namespace {

constexpr std::size_t any_depth = std::numeric_limits<std::size_t>::max();
constexpr std::size_t most_members = 4096;
constexpr std::size_t most_forms = 4096;
constexpr std::uint64_t longest_array = 0xFFFFFFFF;

bool is_integer(Code code) {
    return code == Code::signed_integer || code == Code::unsigned_integer;
}
bool has_size(Code code) {
    return is_integer(code) || code == Code::real || code == Code::array;
}
bool has_element(Code code) {
    return code >= Code::array && code <= Code::set;
}
bool has_keys(Code code) {
    return code == Code::map || code == Code::set;
}
bool has_members(Code code) {
    return is_integer(code) || code == Code::record || code == Code::variant;
}

Code code_of(const Description& plain) {
    static_assert(static_cast<int>(Shape::entity) == static_cast<int>(Code::entity) &&
                      static_cast<int>(Shape::variant) == static_cast<int>(Code::variant),
                  "Shapes are cast to codes, which files have frozen.");
    switch (plain.shape) {
        case Shape::boolean:
        case Shape::signed_integer:
        case Shape::unsigned_integer:
        case Shape::real:
        case Shape::string:
        case Shape::entity:
        case Shape::record:
        case Shape::array:
        case Shape::vector:
        case Shape::optional:
        case Shape::variant:
            return static_cast<Code>(plain.shape);
        case Shape::map:
        case Shape::set:
            // Where keys may repeat, a file has nothing to check, and holds a plain list.
            return plain.repeats_keys ? Code::vector : static_cast<Code>(plain.shape);
        case Shape::converted:
            break;
    }
    fail({"A save has no code for the shape of ", plain.name, "."});
}

void require_loadable(const Description& type) {
    const Description* lacking = nullptr;
    if (type.shape != Shape::array && type.element != nullptr && type.element().construct == nullptr)
        lacking = &type.element();
    if (type.shape == Shape::map && type.key().construct == nullptr) lacking = &type.key();
    for (const Field& field : type.fields) {
        if (type.shape == Shape::variant && field.type().construct == nullptr) lacking = &field.type();
    }
    if (lacking != nullptr) {
        fail({lacking->name, " needs a default constructor, so that ", type.name, " can be loaded."});
    }
}

/// The names of a run-time type's fields and enumerators may be any text, and there may be any number.
void require_spellable(const Description& type, const Form& form) {
    if (form.members.size() > most_members) fail({type.name, " has more members than a save can describe."});
    for (const Member& member : form.members) {
        if (is_name(member.name)) continue;
        fail({"A save cannot hold the name ", in_quotes(member.name), " in ", type.name,
              ". Use 1 to 255 bytes of UTF-8 without control characters."});
    }
}

Form read_form(ByteReader& in, std::size_t last_index) {
    Form form;
    form.code = static_cast<Code>(in.count_up_to(static_cast<std::uint64_t>(Code::variant)));
    if (has_size(form.code)) form.size = in.count_up_to(longest_array);
    if (form.code == Code::real) in.require(form.size == 4 || form.size == 8);
    if (is_integer(form.code)) in.require(form.size <= 8 && std::has_single_bit(form.size));
    if (form.code == Code::map) form.key = static_cast<std::size_t>(in.count_up_to(last_index));
    if (has_element(form.code)) form.element = static_cast<std::size_t>(in.count_up_to(last_index));
    std::unordered_set<std::string_view> names;
    for (auto left = has_members(form.code) ? in.count_up_to(most_members) : 0; left > 0 && in.ok(); --left) {
        const std::string_view name = in.text();
        if (!in.require(is_name(name) && names.insert(name).second)) break;
        form.members.push_back(
            {std::string(name), is_integer(form.code) ? in.count() : in.count_up_to(last_index)});
    }
    if (form.code == Code::variant) in.require(!form.members.empty());
    return form;
}

/// An integer, or the name that it has.
Scalar integer_in(const Form& form, ByteReader& in) {
    const std::uint64_t sign = form.code == Code::signed_integer ? 1ULL << (form.size * 8 - 1) : 0;
    const std::uint64_t bits = (in.number(static_cast<std::size_t>(form.size)) ^ sign) - sign;
    for (const Member& enumerator : form.members) {
        if (enumerator.value == bits) return {Token::string, 0, enumerator.name};
    }
    return sign != 0 ? signed_scalar(bits) : Scalar{Token::natural, bits};
}

const Member& alternative_in(const Form& variant, ByteReader& in) {
    return variant.members[in.choice(variant.members.size(), &variant)];
}

template <class Named>
std::string list_alternatives(const Named& alternatives) {
    std::string names;
    for (const auto& one : alternatives) names += join({names.empty() ? "" : ", ", in_quotes(one.name)});
    return join({"The known alternatives are ", names, "."});
}

std::string key_text(const Scalar& key) {
    if (key.token == Token::string) return std::string(key.text);
    return join({key.token == Token::negative ? "-" : "", std::to_string(key.bits)});
}

}  // namespace

const Description& plain_form(const Description& type) {
    const Description* plain = &type;
    for (int steps = 0; plain->shape == Shape::converted; ++steps) {
        if (steps == 64) fail({"The WEFT_CONVERT of ", type.name, " never reaches a plain type."});
        require_loadable(*plain);
        plain = &plain->element();
    }
    return *plain;
}

std::size_t default_cost(const Description& type) {
    if (type.trivially_copyable) return 0;
    if (type.shape == Shape::array) return type.length * default_cost(type.element());
    if (type.shape == Shape::variant) return default_cost(type.fields[0].type());
    std::size_t cost = type.empty_size;
    for (const Field& field : type.fields) cost += default_cost(field.type());
    return cost;
}

std::size_t element_cost(const Description& type) {
    const auto cost_of = [](const Description& part) { return part.size + default_cost(part); };
    if (type.shape == Shape::map) return cost_of(type.key()) + cost_of(type.element()) + type.node_size;
    if (type.shape == Shape::optional) return default_cost(type.element());
    const bool allocates = type.shape == Shape::set || (type.shape == Shape::vector && type.length == 0);
    return allocates ? cost_of(type.element()) + type.node_size : 0;
}

std::string past_capacity(const Description& vector, std::size_t count) {
    return join({"a list has ", std::to_string(count), " elements, but ", vector.name, " holds at most ",
                 std::to_string(vector.length), "."});
}

std::string known_alternatives(const Description& variant) {
    return list_alternatives(variant.fields);
}

std::string unknown_alternative(const ByteReader& in) {
    if (in.bad_choice() == nullptr) return {};
    // Only `alternative_in` reads a choice, and its subject is a form.
    return join({"a variant holds an unknown alternative. ",
                 list_alternatives(static_cast<const Form*>(in.bad_choice())->members)});
}

Layout::Layout(const Description& type) {
    std::vector<const Description*> known;
    add(type, known);
    if (forms_.size() > most_forms) fail({type.name, " is made of more types than a save can describe."});
    find_fixed_sizes();
}

std::size_t Layout::add(const Description& described, std::vector<const Description*>& known) {
    const Description& type = plain_form(described);
    const auto index = static_cast<std::size_t>(std::find(known.begin(), known.end(), &type) - known.begin());
    if (index < known.size()) return index;
    require_loadable(type);
    largest_element_ = std::max(largest_element_, element_cost(type));
    if (type.key != nullptr && !type.repeats_keys && type.key().shape >= Shape::record)
        may_merge_keys_ = true;

    Form form;
    form.code = code_of(type);
    if (has_size(form.code)) form.size = type.shape == Shape::array ? type.length : type.size;
    if (is_integer(form.code)) {
        for (const Enumerator& value : type.enumerators)
            form.members.push_back({std::string(value.name), value.value});
    }
    if (form.code < Code::record) {
        // `long` and `long long` are one type on some platforms and two on others. Files must not show that.
        const auto same = std::find(forms_.begin(), forms_.end(), form);
        if (same != forms_.end()) return static_cast<std::size_t>(same - forms_.begin());
    }
    known.push_back(&type);
    forms_.emplace_back();
    if (form.code == Code::map) form.key = add(type.key(), known);
    if (type.shape == Shape::map && type.repeats_keys) {
        form.element = add_entry(type, known);
    } else if (type.element != nullptr) {
        form.element = add(type.element(), known);
    }
    for (const Field& field : type.fields)
        form.members.push_back({std::string(field.name), add(field.type(), known)});
    require_spellable(type, form);
    if (type.made_of != nullptr && form.code == Code::array) {
        // Arrays of one element and length are one type in C++, and so must be one form here.
        const auto same = static_cast<std::size_t>(std::ranges::find(forms_, form) - forms_.begin());
        if (same < index && index + 1 == forms_.size()) {
            known.pop_back();
            forms_.pop_back();
            return same;
        }
    }
    forms_[index] = std::move(form);
    return index;
}

/// Adds the form of a tuple of a key and a value.
std::size_t Layout::add_entry(const Description& multimap, std::vector<const Description*>& known) {
    const std::size_t index = forms_.size();
    known.push_back(nullptr);
    forms_.emplace_back();
    Form entry{.members = {{"0", add(multimap.key(), known)}}};
    entry.members.push_back({"1", add(multimap.element(), known)});
    forms_[index] = std::move(entry);
    return index;
}

Layout::Layout(ByteReader& in, const std::function<bool(std::size_t)>& afford) {
    const auto count = static_cast<std::size_t>(in.count_up_to(most_forms));
    in.require(count > 0);
    while (forms_.size() < count && in.ok()) {
        const std::size_t before = in.rest().size();
        const Form& form = forms_.emplace_back(read_form(in, count - 1));
        in.require(in.ok() &&
                   afford(sizeof(Form) + form.members.size() * sizeof(Member) + before - in.rest().size()));
    }
    if (!in.ok()) forms_.assign(1, Form{});
    find_fixed_sizes();
}

void Layout::write(ByteWriter& out) const {
    out.count(forms_.size());
    for (const Form& form : forms_) {
        out.count(static_cast<std::uint64_t>(form.code));
        if (has_size(form.code)) out.count(form.size);
        if (form.code == Code::map) out.count(form.key);
        if (has_element(form.code)) out.count(form.element);
        if (has_members(form.code)) out.count(form.members.size());
        for (const Member& member : form.members) {
            out.text(member.name);
            out.count(member.value);
        }
    }
}

void Layout::find_fixed_sizes() {
    fixed_sizes_.assign(forms_.size(), 0);
    // Each round finds the sizes of forms that nest one level deeper. `skip` steps over a value of fixed size
    // without counting its depth, so the number of rounds bounds how far such a value can pass the limit.
    for (int round = 0; round < 6; ++round) {
        const std::vector<std::uint64_t> known = fixed_sizes_;
        for (std::size_t index = 0; index < forms_.size(); ++index) {
            const Form& form = forms_[index];
            std::uint64_t size = form.code == Code::entity ? handle_size : form.size;
            if (form.code == Code::array) size *= known[form.element];
            for (std::size_t i = 0; form.code == Code::record && i < form.members.size(); ++i) {
                const std::uint64_t part = known[static_cast<std::size_t>(form.members[i].value)];
                size = part == 0 ? 0 : size + part;
                if (part == 0) break;
            }
            fixed_sizes_[index] = size <= longest_array ? size : 0;
        }
    }
}

bool Layout::skip(std::size_t index, ByteReader& in, std::uint64_t count, std::size_t depth) const {
    if (const std::uint64_t size = fixed_sizes_[index]; size != 0) {
        if (in.require_enough(count <= 1 || count <= in.rest().size() / size)) in.raw(count * size);
        return in.ok();
    }
    for (; count > 0; --count) {
        if (depth == 0 || !skip_one(forms_[index], in, depth - 1)) return false;
    }
    return in.ok();
}

bool Layout::skip_one(const Form& form, ByteReader& in, std::size_t depth) const {
    switch (form.code) {
        case Code::boolean:
            return in.require(in.number(1) <= 1);
        case Code::string:
            in.block();
            return in.ok();
        case Code::vector:
        case Code::set:
            return skip(form.element, in, in.length(), depth);
        case Code::variant: {
            const Member& alternative = alternative_in(form, in);
            return in.ok() && skip(static_cast<std::size_t>(alternative.value), in, 1, depth);
        }
        case Code::optional:
            return skip(form.element, in, in.count_up_to(1), depth);
        case Code::map:
            for (std::size_t left = in.length(); left > 0; --left) {
                if (!skip(form.key, in, 1, depth) || !skip(form.element, in, 1, depth)) return false;
            }
            return in.ok();
        case Code::signed_integer:
        case Code::unsigned_integer:
        case Code::real:
        case Code::entity:
            return in.require(false);  // These have fixed sizes, so `skip` has stepped over them.
        case Code::record:
        case Code::array:
            break;
    }
    if (form.size != 0) return skip(form.element, in, form.size, depth);
    if (form.members.empty()) return in.require(in.number(1) == 0);
    // This is `skip` for one value of each field, without a call for the commonest forms.
    for (const Member& field : form.members) {
        const auto index = static_cast<std::size_t>(field.value);
        if (fixed_sizes_[index] != 0) {
            in.raw(fixed_sizes_[index]);
        } else if (depth != 0 && forms_[index].code == Code::string) {
            in.block();
        } else if (depth == 0 || !skip_one(forms_[index], in, depth - 1)) {
            return false;
        }
    }
    return in.ok();
}

bool Layout::fits_format_1() const {
    return std::ranges::all_of(forms_, [](const Form& form) { return form.code <= Code::map; });
}

Bytes Layout::take(ByteReader& in) const {
    const Bytes before = in.rest();
    skip(0, in, 1, any_depth);
    return before.first(before.size() - in.rest().size());
}

bool Layout::repeats_a_key(Bytes values) const {
    if (std::ranges::none_of(forms_, has_keys, &Form::code)) return false;
    for (ByteReader in{values}; !in.rest().empty();) {
        if (repeats_a_key(0, in)) return true;
    }
    return false;
}

bool Layout::repeats_a_key(std::size_t index, ByteReader& in) const {
    const Form& form = forms_[index];
    if (form.code == Code::variant)
        return repeats_a_key(static_cast<std::size_t>(alternative_in(form, in).value), in);
    const bool is_counted = form.code > Code::array;
    const bool has_parts = form.code >= Code::record && (form.size != 0 || !form.members.empty());
    if (fixed_sizes_[index] != 0 || !(is_counted || has_parts)) {
        skip(index, in, 1, any_depth);
        return false;
    }
    // Equal values are equal bytes.
    std::unordered_set<std::string_view> keys;
    for (std::uint64_t left = is_counted ? in.length() : form.size; left > 0; --left) {
        if (has_keys(form.code)) {
            const std::string_view rest = text_of(in.rest());
            if (repeats_a_key(form.code == Code::map ? form.key : form.element, in) ||
                !keys.insert(rest.substr(0, rest.size() - in.rest().size())).second)
                return true;
        }
        if (form.code != Code::set && repeats_a_key(form.element, in)) return true;
    }
    return std::ranges::any_of(form.members, [&](const Member& field) {
        return repeats_a_key(static_cast<std::size_t>(field.value), in);
    });
}

void Layout::emit(Bytes value, Sink& sink) const {
    ByteReader in{value};
    emit(0, in, sink);
}

void Layout::emit(std::size_t index, ByteReader& in, Sink& sink) const {
    const Form& form = forms_[index];
    switch (form.code) {
        case Code::boolean:
            return sink.scalar({Token::boolean, in.number(1)});
        case Code::signed_integer:
        case Code::unsigned_integer:
            return sink.scalar(integer_in(form, in));
        case Code::real:
            return sink.scalar(form.size == 4 ? Scalar{Token::real32, in.number(4)}
                                              : Scalar{Token::real64, in.number(8)});
        case Code::string:
            return sink.string(in.text());
        case Code::entity: {
            const Entity entity = Entity::from_bits(in.number(handle_size));
            return entity ? sink.handle(entity) : sink.scalar({});
        }
        case Code::optional:
            return emit_optional(form, in, sink);
        case Code::map:
            return emit_map(form, in, sink);
        case Code::variant: {
            const Member& alternative = alternative_in(form, in);
            sink.open(Token::object, false);
            sink.key(alternative.name);
            emit(static_cast<std::size_t>(alternative.value), in, sink);
            return sink.close();
        }
        case Code::record:
        case Code::array:
        case Code::vector:
        case Code::set:
            break;
    }
    const bool is_counted = form.code > Code::array;
    const std::uint64_t length = is_counted ? in.length() : form.size;
    if (!is_counted && length == 0 && form.members.empty()) in.raw(1);
    const bool has_names = form.code == Code::record && !is_numbered(form.members);
    sink.open(has_names ? Token::object : Token::array, false);
    for (std::uint64_t i = 0; i < length; ++i) emit(form.element, in, sink);
    for (const Member& field : form.members) {
        if (has_names) sink.key(field.name);
        emit(static_cast<std::size_t>(field.value), in, sink);
    }
    sink.close();
}

void Layout::emit_optional(const Form& form, ByteReader& in, Sink& sink) const {
    if (in.count() == 0) return sink.scalar({});
    // A value that is there must not look like the null of one that is not.
    const Code inner = forms_[form.element].code;
    if (inner == Code::entity) return sink.handle(Entity::from_bits(in.number(handle_size)));
    if (inner == Code::optional) sink.open(Token::array, false);
    emit(form.element, in, sink);
    if (inner == Code::optional) sink.close();
}

void Layout::emit_map(const Form& form, ByteReader& in, Sink& sink) const {
    const std::size_t length = in.length();
    const Form& key = forms_[form.key];
    bool as_object = is_integer(key.code) || key.code == Code::string;
    ByteReader ahead = in;
    for (std::size_t i = 0; key.code == Code::string && as_object && i < length; ++i) {
        as_object = is_utf8(ahead.text());
        skip(form.element, ahead, 1, any_depth);
    }

    sink.open(as_object ? Token::object : Token::array, false);
    for (std::size_t i = 0; i < length; ++i) {
        if (!as_object) {
            sink.open(Token::array, false);
            emit(form.key, in, sink);
        } else if (key.code == Code::string) {
            sink.key(in.text());
        } else {
            sink.key(key_text(integer_in(key, in)));
        }
        emit(form.element, in, sink);
        if (!as_object) sink.close();
    }
    sink.close();
}

}  // namespace weft::detail::saving
