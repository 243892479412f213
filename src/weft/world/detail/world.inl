// The templates of `World`, kept apart so that world.hpp reads as a list of calls. Each checks its types at
// compile time, and hands over to a fast path or to code that is compiled once.

namespace weft {
namespace detail {

template <class T>
constexpr const TypeInfo& checked_type() {
    static_assert(Component<T>,
                  "Components, resources, events, signals and link kinds are movable classes or enums, named "
                  "without & or *. Wrap a number, pointer or Entity in a struct that says what it means.");
    return *type_info<T>;
}

/// The same for a type that is used as a component.
template <class T>
constexpr const TypeInfo& checked_component() {
    static_assert(!is_link_only<T>,
                  "A kind of link that is many, symmetric or carries data is not a component. Use link(), "
                  "unlink(), linked() and link_data().");
    return checked_type<T>();
}

template <class T>
constexpr const TypeInfo& indexed_type() {
    static_assert(traits_of<T>.indexed,
                  "find() and find_all() need an indexed type: template <> inline constexpr weft::Traits "
                  "weft::traits<T>{.immutable = true, .indexed = true};");
    return checked_type<T>();
}

template <class>
inline constexpr bool is_match_filter = false;
template <class... Ts>
inline constexpr bool is_match_filter<With<Ts...>> = true;
template <class... Ts>
inline constexpr bool is_match_filter<Without<Ts...>> = true;
template <class... Ts>
inline constexpr bool is_match_filter<AnyOf<Ts...>> = true;
template <>
inline constexpr bool is_match_filter<IncludeDisabled> = true;

template <class... Filters>
constexpr const QuerySpec& match_spec() {
    static_assert((is_match_filter<Filters> && ...),
                  "on_match and on_unmatch take the filters With, Without, AnyOf and IncludeDisabled.");
    static_assert(((is_instance<With, Filters> || is_instance<AnyOf, Filters>) || ...),
                  "on_match and on_unmatch need a component that the entity must have. Add With or AnyOf.");
    return spec_of<Filters...>;
}

template <class E>
inline constexpr ChannelKey channel_of{&checked_type<E>(), false};
template <class T>
inline constexpr ChannelKey channel_of<Removed<T>>{&checked_type<T>(), true};

}  // namespace detail

template <class... Ts>
Entity World::spawn([[maybe_unused]] Ts... values) {
    if constexpr (detail::check_components<Ts...>()) {
        return detail::spawn(mutator(), values...);
    } else {
        return {};
    }
}

template <class T, class... Ts>
    requires detail::AnyLarge<T, Ts...>
Entity World::spawn(T&& first, Ts&&... others) {
    detail::check_components<std::remove_cvref_t<T>, std::remove_cvref_t<Ts>...>();
    return detail::with_copies([&](auto&... own) { return detail::spawn(mutator(), own...); },
                               std::forward<T>(first), std::forward<Ts>(others)...);
}

template <class Make>
std::vector<Entity> World::spawn_many(std::size_t count, Make make) {
    static_assert(std::is_invocable_v<Make&, std::size_t>,
                  "spawn_many(count, make): make must take a std::size_t.");
    return detail::BatchOf<std::remove_cvref_t<std::invoke_result_t<Make&, std::size_t>>>::spawn(mutator(),
                                                                                                 count, make);
}

template <class T>
    requires(!std::is_convertible_v<const T&, std::string_view>)
Entity World::find(const T& value) const {
    return storage().find_value(detail::indexed_type<T>(), std::addressof(value));
}

template <class T>
std::vector<Entity> World::find_all(const T& value) const {
    return find_all(TypeId{&detail::indexed_type<T>()}, std::addressof(value));
}

template <class... Ts>
void World::reserve(std::size_t count) {
    detail::check_components<Ts...>();
    reserve_for(sizeof...(Ts) != 0 ? &detail::pack_of<Ts...> : nullptr, count);
}

template <class... Ts>
inline void World::set([[maybe_unused]] Entity entity, [[maybe_unused]] Ts... values) {
    if constexpr (detail::check_components<Ts...>()) detail::set(mutator(), entity, values...);
}

template <class T, class... Ts>
    requires detail::AnyLarge<T, Ts...>
void World::set(Entity entity, T&& first, Ts&&... others) {
    detail::check_components<std::remove_cvref_t<T>, std::remove_cvref_t<Ts>...>();
    detail::with_copies([&](auto&... own) { detail::set(mutator(), entity, own...); }, std::forward<T>(first),
                        std::forward<Ts>(others)...);
}

template <class T, class... Others>
inline bool World::remove(Entity entity) {
    detail::check_components<T, Others...>();
    return detail::remove<std::remove_const_t<T>, Others...>(mutator(), entity);
}

template <class T>
inline detail::Accessed<T>& World::get(Entity entity) {
    // As a constant, so that its check comes before any other error.
    constexpr const detail::TypeInfo& type = detail::checked_component<T>();
    detail::Accessed<T>* value = detail::look_up<T>(*parts_.searched, entity);
    if (value == nullptr) detail::fail_get(storage().slots, entity, type);
    return *value;
}

template <class T>
inline const T& World::get(Entity entity) const {
    return const_cast<World&>(*this).get<const T>(entity);
}

template <class T>
inline detail::Accessed<T>* World::try_get(Entity entity) {
    [[maybe_unused]] constexpr const detail::TypeInfo& type = detail::checked_component<T>();
    detail::Accessed<T>* value = detail::look_up<T>(*parts_.searched, entity);
    if (value == nullptr && parts_.storage == nullptr) fail_moved();
    return value;
}

template <class T>
inline const T* World::try_get(Entity entity) const {
    return const_cast<World&>(*this).try_get<const T>(entity);
}

template <class T>
std::remove_const_t<T> World::get_or(Entity entity, std::remove_const_t<T> fallback) const {
    const T* value = try_get<T>(entity);
    if (value != nullptr) return *value;
    return fallback;
}

template <class T, class... Others>
bool World::has(Entity entity) const {
    detail::check_components<T, Others...>();
    return ((try_get<T>(entity) != nullptr) && ... && (try_get<Others>(entity) != nullptr));
}

template <class T>
void World::switch_off(Entity entity) {
    if (!detail::switch_to<T>(mutator(), entity, false))
        detail::fail_switch(storage().slots, entity, *detail::type_info<T>, false);
}

template <class T>
void World::switch_on(Entity entity) {
    if (!detail::switch_to<T>(mutator(), entity, true))
        detail::fail_switch(storage().slots, entity, *detail::type_info<T>, true);
}

template <class T>
bool World::is_on(Entity entity) const {
    detail::check_switchable<T>();
    return detail::locate<T>(storage(), entity).is_on();
}

template <class... Terms>
Query<Terms...> World::query() {
    return Query<Terms...>{detail::Viewpoint{matches(detail::spec_of<Terms...>)}};
}

template <class... Terms>
Query<Terms...> World::query() const {
    static_assert(!detail::QueryShape<Terms...>::writes,
                  "A query of a const World can only have const components.");
    return const_cast<World&>(*this).query<Terms...>();
}

template <class F>
void World::each(F&& function) {
    using Callable = std::decay_t<F>;
    if constexpr (std::is_function_v<std::remove_reference_t<F>>) {
        each(&function);
    } else if constexpr (detail::check_callable<Callable>()) {
        static_assert(!std::is_const_v<std::remove_reference_t<F>> || detail::Signature<Callable>::is_const,
                      "world.each() was given a const object whose call operator is not const.");
        run_loop(detail::routine_of<detail::Use::loop, Callable>,
                 const_cast<Callable*>(std::addressof(function)));
    }
}

template <auto Function>
void World::each() {
    each(detail::Direct<Function>{});
}

template <class... Terms>
std::size_t World::despawn_all(const Query<Terms...>& query) {
    return detail::despawn_all(mutator(), detail::Selection{query});
}

template <class... Terms, class... Ts>
std::size_t World::set_all([[maybe_unused]] const Query<Terms...>& query, [[maybe_unused]] Ts... values) {
    constexpr bool copies =
        sizeof...(Ts) != 0 && ((std::is_copy_constructible_v<Ts> && traits<Ts>.copyable) && ...);
    static_assert(
        copies, "set_all() needs one or more components that can be copied, since each match gets its own.");
    if constexpr (copies && detail::check_components<Ts...>()) {
        return detail::set_all(mutator(), detail::Selection{query}, values...);
    } else {
        return 0;
    }
}

template <class T, class... Others, class... Terms>
std::size_t World::remove_all(const Query<Terms...>& query) {
    detail::check_components<T, Others...>();
    return detail::remove_all<std::remove_const_t<T>, Others...>(mutator(), detail::Selection{query});
}

template <class T>
    requires(!detail::AnyLarge<T>)
detail::Accessed<T>& World::set_resource(T value) {
    return *static_cast<T*>(resources().set(detail::checked_type<T>(), std::addressof(value)));
}

template <class T>
detail::Accessed<T>& World::resource() {
    return *static_cast<T*>(resources().require(detail::checked_type<T>()));
}

template <class T>
const T& World::resource() const {
    return const_cast<World&>(*this).resource<const T>();
}

template <class T>
detail::Accessed<T>* World::try_resource() {
    return static_cast<T*>(resources().find(detail::checked_type<T>()));
}

template <class T>
const T* World::try_resource() const {
    return const_cast<World&>(*this).try_resource<const T>();
}

template <class T>
bool World::remove_resource() {
    static_assert(!std::is_same_v<const T, const Time>,
                  "Time is part of every world, and cannot be removed.");
    return remove_resource_of(detail::checked_type<T>());
}

template <class Kind>
void World::link(Entity source, Entity target) {
    detail::checked_type<Kind>();
    detail::link_with_default<Kind>(mutator(), source, target);
}

template <detail::LinkValue Kind>
void World::link(Entity source, Entity target, Kind data) {
    detail::checked_type<Kind>();
    detail::link_with(mutator(), source, target, data);
}

template <class Kind>
bool World::unlink(Entity source) {
    return detail::unlink(mutator(), detail::checked_type<Kind>(), source);
}

template <class Kind>
bool World::unlink(Entity source, Entity target) {
    return detail::unlink(mutator(), detail::checked_type<Kind>(), source, target);
}

template <class Kind>
bool World::linked(Entity source, Entity target) const {
    const detail::LinkStore* links = storage().links.find(detail::checked_type<Kind>());
    return links != nullptr && links->find(source, target) != detail::none;
}

template <class Kind>
detail::Accessed<Kind>* World::link_data(Entity source, Entity target) {
    detail::require_link_data<Kind>();
    const detail::LinkStore* links = storage().links.find(detail::checked_type<Kind>());
    if (links == nullptr) return nullptr;
    if constexpr (detail::is_writable<Kind>) links->written.mark(0);
    return static_cast<Kind*>(links->find_data(source, target));
}

template <class Kind>
const Kind* World::link_data(Entity source, Entity target) const {
    return const_cast<World&>(*this).link_data<const Kind>(source, target);
}

template <class Kind>
Entity World::target(Entity source) const {
    detail::require_one_target<Kind>();
    const detail::LinkStore* links = storage().links.find(detail::checked_type<Kind>());
    return links != nullptr ? links->target(source) : Entity{};
}

template <class Kind>
Targets World::targets(Entity source) const {
    return links<Kind>().targets(source);
}

template <class Kind>
Sources World::sources(Entity target) const {
    return links<Kind>().sources(target);
}

template <class Kind>
Links<Kind> World::links() const {
    return Links<Kind>{link_store({&detail::checked_type<Kind>(), detail::checked_link_traits<Kind>()})};
}

template <class T, class F>
Subscription World::on_add(F hook) {
    return subscribe(
        detail::HookKind::add, detail::checked_component<T>(),
        detail::make_reaction<detail::Use::hook, 0, const Entity, detail::Accessed<T>>(std::move(hook)));
}

template <class T, class F>
Subscription World::on_set(F hook) {
    return subscribe(detail::HookKind::set, detail::checked_component<T>(),
                     detail::make_reaction<detail::Use::hook, 0, const Entity, const T, detail::Accessed<T>>(
                         std::move(hook)));
}

template <class T, class F>
Subscription World::on_remove(F hook) {
    return subscribe(
        detail::HookKind::remove, detail::checked_component<T>(),
        detail::make_reaction<detail::Use::hook, 0, const Entity, detail::Accessed<T>>(std::move(hook)));
}

template <class Kind, class F>
Subscription World::on_link(F hook) {
    return subscribe(
        detail::HookKind::link, detail::checked_type<Kind>(),
        detail::make_reaction<detail::Use::hook, 0, const Entity, const Entity>(std::move(hook)));
}

template <class Kind, class F>
Subscription World::on_unlink(F hook) {
    return subscribe(
        detail::HookKind::unlink, detail::checked_type<Kind>(),
        detail::make_reaction<detail::Use::hook, 0, const Entity, const Entity>(std::move(hook)));
}

template <class... Filters, class F>
Subscription World::on_match(F hook) {
    return subscribe(detail::HookKind::match, detail::match_spec<Filters...>(),
                     detail::make_reaction<detail::Use::hook, 0, const Entity>(std::move(hook)));
}

template <class... Filters, class F>
Subscription World::on_unmatch(F hook) {
    return subscribe(detail::HookKind::unmatch, detail::match_spec<Filters...>(),
                     detail::make_reaction<detail::Use::hook, 0, const Entity>(std::move(hook)));
}

template <class T, class F>
Subscription World::validate(F rule) {
    if constexpr (detail::reacts_to<F, const T>) {
        return subscribe(detail::HookKind::validate, detail::checked_component<T>(),
                         detail::make_reaction<detail::Use::rule, 1, const T>(std::move(rule)));
    } else {
        return subscribe(detail::HookKind::validate, detail::checked_component<T>(),
                         detail::make_reaction<detail::Use::rule, 0, const Entity, const T>(std::move(rule)));
    }
}

template <class E>
void World::send(E event) {
    detail::send_value(storage(), detail::checked_type<E>(), std::addressof(event));
}

template <class E>
void World::set_event_capacity(std::size_t capacity) {
    set_capacity_of(detail::channel_of<E>, capacity);
}

template <class S, class F>
Subscription World::connect(F handler) {
    return subscribe(detail::HookKind::signal, detail::checked_type<S>(),
                     detail::make_reaction<detail::Use::handler, 1, const S>(std::move(handler)));
}

template <class S>
void World::emit(const S& signal) {
    emit_value(detail::checked_type<S>(), std::addressof(signal));
}

template <class F>
Subscription World::on_add(TypeId type, const AccessList& access, F hook) {
    return subscribe(detail::HookKind::add, "on_add()", type, access,
                     detail::erase_function<detail::Use::hook, Entity, void*>(std::move(hook)));
}

template <class F>
Subscription World::on_set(TypeId type, const AccessList& access, F hook) {
    return subscribe(detail::HookKind::set, "on_set()", type, access,
                     detail::erase_function<detail::Use::hook, Entity, const void*, void*>(std::move(hook)));
}

template <class F>
Subscription World::on_remove(TypeId type, const AccessList& access, F hook) {
    return subscribe(detail::HookKind::remove, "on_remove()", type, access,
                     detail::erase_function<detail::Use::hook, Entity, void*>(std::move(hook)));
}

template <class F>
Subscription World::on_link(TypeId kind, const AccessList& access, F hook) {
    return subscribe(detail::HookKind::link, "on_link()", kind, access,
                     detail::erase_function<detail::Use::hook, Entity, Entity>(std::move(hook)));
}

template <class F>
Subscription World::on_unlink(TypeId kind, const AccessList& access, F hook) {
    return subscribe(detail::HookKind::unlink, "on_unlink()", kind, access,
                     detail::erase_function<detail::Use::hook, Entity, Entity>(std::move(hook)));
}

template <class F>
Subscription World::on_match(const QueryTerms& filters, const AccessList& access, F hook) {
    return subscribe(detail::HookKind::match, "on_match()", filters, access,
                     detail::erase_function<detail::Use::hook, Entity>(std::move(hook)));
}

template <class F>
Subscription World::on_unmatch(const QueryTerms& filters, const AccessList& access, F hook) {
    return subscribe(detail::HookKind::unmatch, "on_unmatch()", filters, access,
                     detail::erase_function<detail::Use::hook, Entity>(std::move(hook)));
}

template <class F>
Subscription World::validate(TypeId type, const AccessList& access, F rule) {
    return subscribe(detail::HookKind::validate, "validate()", type, access,
                     detail::erase_function<detail::Use::rule, Entity, const void*>(std::move(rule)));
}

template <class F>
Subscription World::connect(TypeId type, const AccessList& access, F handler) {
    return subscribe(detail::HookKind::signal, "connect()", type, access,
                     detail::erase_function<detail::Use::handler, const void*>(std::move(handler)));
}

}  // namespace weft
