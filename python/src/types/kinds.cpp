// Makes kinds from what the Python half has read off a class. A private world defines the types, and keeps
// them alive. Weft matches run-time types by name, so a name that is taken gets a number, as in "Position#2".

#include "types/kinds.hpp"

#include <cstring>
#include <deque>
#include <unordered_map>

#include "keeper.hpp"
#include "types/members.hpp"

namespace weft::python {
namespace {

struct Registry {
    World definitions;
    std::deque<Kind> kinds;
    std::unordered_map<PyObject*, const Kind*> by_class;
    std::unordered_map<TypeId, const Kind*> by_id;
    std::unordered_map<std::string, int> uses_of_name;
};

// It is never destroyed, since worlds may outlast static objects.
Registry& registry() {
    static auto* const only = new Registry;
    return *only;
}

nb::handle for_ever(nb::handle object) {
    return object.inc_ref();
}

bool flag(const nb::dict& options, const char* name) {
    return options.contains(name) && nb::cast<bool>(options[name]);
}

Traits traits_from(const nb::dict& options) {
    return {.sparse = flag(options, "sparse"),
            .tracked = flag(options, "tracked"),
            .immutable = flag(options, "immutable"),
            .transient = flag(options, "transient"),
            .switchable = flag(options, "switchable"),
            .indexed = flag(options, "indexed")};
}

LinkTraits link_traits_from(const nb::dict& options, bool has_data) {
    return {.despawn_sources = flag(options, "despawn_sources"),
            .acyclic = flag(options, "acyclic"),
            .many = flag(options, "many"),
            .symmetric = flag(options, "symmetric"),
            .data = has_data};
}

TypeId define(TypeDefinition definition) {
    const int uses = ++registry().uses_of_name[definition.name];
    if (uses > 1) definition.name += "#" + std::to_string(uses);
    return registry().definitions.define_type(definition);
}

TypeId stock_type(std::string_view name) {
    if (name == "Time") return type_id<Time>();
    if (name == "Random") return type_id<Random>();
    if (name == "Disabled") return type_id<Disabled>();
    if (name == "ChildOf") return type_id<ChildOf>();
    return type_id<Name>();
}

void enrol(nb::handle cls, TypeId id, Kind kind) {
    kind.cls = for_ever(cls);
    kind.id = id;
    kind.size = id.size();
    kind.traits = id.traits();
    const Kind& kept = registry().kinds.emplace_back(std::move(kind));
    registry().by_class.emplace(cls.ptr(), &kept);
    registry().by_id.emplace(id, &kept);
}

// `field` is a `_fields.Field`.
Member member_from(const std::string& owner, nb::handle field) {
    Member member;
    const auto name = nb::cast<std::string>(field.attr("name"));
    member.name = checked(PyUnicode_InternFromString(name.c_str())).release();
    member.label = owner + "." + name;
    member.scalar = scalar_named(nb::cast<std::string>(field.attr("scalar")));
    member.length = nb::cast<std::size_t>(field.attr("length"));
    member.required = nb::cast<bool>(field.attr("required"));
    member.optional = nb::cast<bool>(field.attr("optional"));
    if (member.scalar == Scalar::record) member.nested = &kind_of(field.attr("cls"));
    if (member.scalar == Scalar::enumeration) {
        member.members = for_ever(field.attr("members"));
        member.numbers = for_ever(field.attr("numbers"));
    }
    member.size = member.nested != nullptr ? member.nested->size : size_of(member.scalar);
    return member;
}

std::vector<std::byte> default_of(const Member& member, nb::handle field) {
    if (member.bytes() > TypeDefinition::max_size)
        fail(PyExc_TypeError, {member.label, " takes more than the 16 MiB that a Struct may."});
    std::vector<std::byte> bytes(member.bytes());
    if (!member.required) {
        pack(member, field.attr("default"), bytes.data());
    } else if (member.nested != nullptr) {
        for (std::size_t at = 0; at < bytes.size(); at += member.size)
            std::memcpy(&bytes[at], member.nested->initial.data(), member.size);
    }
    return bytes;
}

// Returns the size, and the offset of each field.
std::vector<std::size_t> define_struct(nb::handle cls, const nb::list& fields, const nb::dict& options,
                                       bool is_link, bool is_stock) {
    Kind kind;
    kind.name = nb::cast<std::string>(cls.attr("__name__"));
    kind.is_link = is_link;
    TypeDefinition definition{.name = kind.name,
                              .traits = traits_from(options),
                              .link_traits = link_traits_from(options, is_link && fields.size() != 0)};
    std::vector<std::vector<std::byte>> defaults;
    for (const nb::handle field : fields) {
        const Member& member = kind.members.emplace_back(member_from(kind.name, field));
        FieldDefinition& defined = definition.fields.emplace_back();
        defined.name = nb::cast<std::string>(member.name);
        defined.type = member.nested != nullptr ? member.nested->id : field_type_of(member.scalar);
        defined.length = member.length;
        defined.default_value = defaults.emplace_back(default_of(member, field)).data();
        if (member.scalar != Scalar::enumeration) continue;
        for (const auto [number, value] : nb::borrow<nb::dict>(member.members))
            defined.enumerators.push_back({nb::cast<std::string>(value.attr("name")), nb::cast<int>(number)});
    }

    // A stock class has the fields of its C++ type, so the type that it would have been gives their offsets.
    if (is_stock) definition.name = "weft." + kind.name;
    const TypeId own = define(definition);
    std::vector<std::size_t> layout{own.size()};
    kind.initial.resize(own.size());
    for (std::size_t index = 0; index < kind.members.size(); ++index) {
        Member& member = kind.members[index];
        member.offset = layout.emplace_back(own.offset_of(definition.fields[index].name));
        std::memcpy(&kind.initial[member.offset], defaults[index].data(), member.bytes());
    }
    const TypeId id = is_stock ? stock_type(kind.name) : own;
    if (id.size() != own.size()) fail(PyExc_ImportError, {kind.name, " differs from its C++ type."});
    enrol(cls, id, std::move(kind));
    return layout;
}

void define_object(nb::handle cls, const nb::dict& options) {
    Kind kind;
    kind.name = nb::cast<std::string>(cls.attr("__name__"));
    kind.flavour = Flavour::object;
    TypeDefinition definition = object_type(kind.name);
    definition.traits = traits_from(options);
    // Another thread may have met the class meanwhile.
    if (find_kind(cls) == nullptr) enrol(cls, define(std::move(definition)), std::move(kind));
}

void define_name(nb::handle cls) {
    Kind kind;
    kind.name = "Name";
    kind.flavour = Flavour::name;
    enrol(cls, stock_type("Name"), std::move(kind));
}

}  // namespace

const Kind* find_kind(nb::handle cls) {
    const auto found = registry().by_class.find(cls.ptr());
    return found != registry().by_class.end() ? found->second : nullptr;
}

const Kind* find_kind(TypeId id) {
    const auto found = registry().by_id.find(id);
    return found != registry().by_id.end() ? found->second : nullptr;
}

const Kind& kind_of(nb::handle cls) {
    if (const Kind* kind = find_kind(cls)) return *kind;
    call_python(package.define_class, {cls});
    return *registry().by_class.at(cls.ptr());
}

const Kind& component_kind(nb::handle cls) {
    const Kind& kind = kind_of(cls);
    if (kind.is_link) {
        fail(PyExc_TypeError, {kind.name, " is a kind of link, and not a component. Use world.link(source, ",
                               "target, ", kind.name, "), and Linked[", kind.name, "] in a query."});
    }
    return kind;
}

const Kind& link_kind(nb::handle cls) {
    const Kind* kind = find_kind(cls);
    if (kind == nullptr || !kind->is_link)
        fail(PyExc_TypeError,
             {"A kind of link is a subclass of weft.Link, but got ", nb::repr(cls).c_str(), "."});
    return *kind;
}

void bind_kinds(nb::module_& module) {
    module.def("define_struct", define_struct);
    module.def("define_object", define_object);
    module.def("define_name", define_name);
    module.def("is_defined", [](nb::handle cls) { return find_kind(cls) != nullptr; });
    module.attr("max_size") = TypeDefinition::max_size;
}

}  // namespace weft::python
