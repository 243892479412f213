#pragma once

// `World` is the front of everything that a simulation holds. The class itself is only a few pointers to a
// `Core`, which never moves, so queries and subscriptions survive a move of the world. Its templates are in
// detail/world.inl.

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory_resource>
#include <span>
#include <string_view>
#include <vector>

#include <weft/query/pattern/matcher.hpp>
#include <weft/query/untyped_query.hpp>
#include <weft/reflect/value.hpp>
#include <weft/storage/detail/misuse.hpp>
#include <weft/world/changes/detail/batch.hpp>
#include <weft/world/changes/detail/bulk.hpp>
#include <weft/world/history.hpp>
#include <weft/world/parameters/detail/untyped_function.hpp>
#include <weft/world/reactions/detail/hook_kind.hpp>
#include <weft/world/reactions/subscription.hpp>
#include <weft/world/state/snapshot.hpp>
#include <weft/world/stock/name.hpp>
#include <weft/world/untyped.hpp>

namespace weft {

class EntityRef;

namespace detail {
struct Core;
class Preview;
Core& core_of(const World& world);
}  // namespace detail

/// Entities, their components and links, resources, events and hooks.
///
/// A structural change is a spawn, a despawn, the adding or removing of a component or link, a switch, or a
/// restore. It is an error while a loop or hook is running. Unless it is a switch, it ends the life of
/// references to components.
/// One thread at a time may use a world; a `Schedule` and `Query::par_each` spread its work over more.
///
/// @code
/// weft::World world;
/// const weft::Entity ship = world.spawn(Position{0, 0}, Velocity{1, 2});
/// world.each([](Position& position, const Velocity& velocity) { position.x += velocity.x; });
/// world.remove<Velocity>(ship);
/// world.despawn(ship);
/// @endcode
class World {
public:
    /// An empty world that takes its memory from the default resource.
    World() : World(nullptr) {}
    /// An empty world that takes its memory from a resource, which must outlive it and need not be
    /// thread-safe.
    explicit World(std::pmr::memory_resource* memory);
    /// Queries and subscriptions follow the contents. The other world can then only be assigned to.
    World(World&& other) noexcept;
    /// Tears this world down, and takes over the other's contents.
    World& operator=(World&& other) noexcept;
    /// Destroys the entities, with their hooks, then the resources, then the handlers.
    ~World();

    /// @name Entities
    /// @{

    /// Makes an entity with these components, of which there may be none, and runs their `on_add` hooks.
    template <class... Ts>
    Entity spawn(Ts... values);
    /// @private The same for a large value, which is kept off the stack.
    template <class T, class... Ts>
        requires detail::AnyLarge<T, Ts...>
    Entity spawn(T&& first, Ts&&... others);
    /// Makes `count` entities, each with the `std::tuple` of components that `make(index)` returns.
    /// If `make` throws or a rule refuses a value, none is made.
    template <class Make>
    std::vector<Entity> spawn_many(std::size_t count, Make make);
    /// Makes an entity with copies of a living one's components and outgoing links. Its children are not
    /// copied. A component that cannot be copied is an error.
    Entity clone(Entity original);
    /// Destroys the entity, and the sources of links that die with it. False if it was dead already.
    bool despawn(Entity entity) { return detail::despawn(mutator(), entity); }
    /// Despawns every entity. Resources, events and hooks stay.
    void clear();

    /// Whether the handle names a living entity.
    [[nodiscard]] bool alive(Entity entity) const { return storage().slots.find(entity) != nullptr; }
    /// How many entities are alive.
    [[nodiscard]] std::size_t size() const { return storage().slots.alive(); }
    /// The entity with this `Name`, or null. Of several, the one in the lowest slot.
    [[nodiscard]] Entity find(std::string_view name) const;
    /// The entity that has this value of an indexed type, or null. Of several, the one in the lowest slot.
    template <class T>
        requires(!std::is_convertible_v<const T&, std::string_view>)
    [[nodiscard]] Entity find(const T& value) const;
    /// All the entities that have this value of an indexed type, in order of slot.
    template <class T>
    [[nodiscard]] std::vector<Entity> find_all(const T& value) const;
    /// A handle for chaining calls about one entity.
    [[nodiscard]] EntityRef entity(Entity entity);

    /// Makes room for `count` entities in all, and for as many with exactly these components. It changes no
    /// state, but ends the life of references to components.
    template <class... Ts>
    void reserve(std::size_t count);
    /// Frees the memory that is not in use. It changes no state, but ends the life of references to
    /// components.
    void shrink_to_fit();

    /// @}
    /// @name Components
    /// @{

    /// Gives a living entity these components, replacing those it has. Only adding is a structural change.
    template <class... Ts>
    void set(Entity entity, Ts... values);
    /// @private The same for a large value, which is kept off the stack.
    template <class T, class... Ts>
        requires detail::AnyLarge<T, Ts...>
    void set(Entity entity, T&& first, Ts&&... others);
    /// Removes those of the components that the entity has. False if it had none of them, or is dead.
    template <class T, class... Others>
    bool remove(Entity entity);

    /// The entity's `T`, which it must have. The reference lasts until the next structural change. A tracked
    /// value is marked as changed, except by `get<const T>`.
    template <class T>
    [[nodiscard]] detail::Accessed<T>& get(Entity entity);
    /// The entity's `T`, which it must have, for reading.
    template <class T>
    [[nodiscard]] const T& get(Entity entity) const;
    /// The entity's `T`, or null if it has none or is dead. It lasts, and is marked, as with `get`.
    template <class T>
    [[nodiscard]] detail::Accessed<T>* try_get(Entity entity);
    /// The entity's `T` for reading, or null if it has none or is dead.
    template <class T>
    [[nodiscard]] const T* try_get(Entity entity) const;
    /// A copy of the entity's `T`, or the fallback if it has none or is dead.
    template <class T>
    [[nodiscard]] std::remove_const_t<T> get_or(Entity entity, std::remove_const_t<T> fallback = {}) const;
    /// Whether the entity is alive and has all of these components.
    template <class T, class... Others>
    [[nodiscard]] bool has(Entity entity) const;

    /// Makes queries take the entity's switchable `T`, which it must have, for absent. It is a structural
    /// change that moves nothing.
    template <class T>
    void switch_off(Entity entity);
    /// Undoes `switch_off`. A tracked value that was off is marked as changed.
    template <class T>
    void switch_on(Entity entity);
    /// Whether the entity is alive and has a `T` that is not switched off.
    template <class T>
    [[nodiscard]] bool is_on(Entity entity) const;

    /// @}
    /// @name Loops
    /// @{

    /// The entities that match the terms, as a view that lasts as long as the world. Asking again for the
    /// same terms is cheap.
    template <class... Terms>
    [[nodiscard]] Query<Terms...> query();
    /// A query whose terms only read.
    template <class... Terms>
    [[nodiscard]] Query<Terms...> query() const;
    /// Calls the function for each entity that its parameters match, as a system would be called, and then
    /// applies its `Commands`.
    template <class F>
    void each(F&& function);
    /// `each` for a free function, which the compiler can inline in this form: `world.each<move>()`.
    template <auto Function>
    void each();
    /// Calls `function(const Match&)` once for each way to give the pattern's variables entities that satisfy
    /// it, in an order that follows from state.
    template <class F>
    void match(const Pattern& pattern, F&& function) const {
        matcher().match(pattern, function);
    }
    /// The same with some variables fixed: `world.match(docked, {{planet, mars}}, function)`.
    template <class F>
    void match(const Pattern& pattern, std::initializer_list<Pattern::Binding> bindings, F&& function) const {
        matcher().match(pattern, bindings, function);
    }
    /// The same with a list that is made at run time.
    template <class F>
    void match(const Pattern& pattern, std::span<const Pattern::Binding> bindings, F&& function) const {
        matcher().match(pattern, bindings, function);
    }
    /// How many commands have been skipped because their entity had died. It is not state.
    [[nodiscard]] std::uint64_t skipped_commands() const;

    /// @}
    /// @name Changing every match
    /// Each equals the single call on each match in turn, in the query's order, and returns the number of
    /// matches. An entity that has died before its turn is skipped. If a call throws, the rest are still
    /// made, and the first exception is rethrown. All three are structural changes.
    /// @{

    /// Despawns the query's matches.
    template <class... Terms>
    std::size_t despawn_all(const Query<Terms...>& query);
    /// Gives each of the query's matches a copy of these components.
    template <class... Terms, class... Ts>
    std::size_t set_all(const Query<Terms...>& query, Ts... values);
    /// Removes these components from those of the query's matches that have them.
    template <class T, class... Others, class... Terms>
    std::size_t remove_all(const Query<Terms...>& query);

    /// @}
    /// @name Resources
    /// @{

    /// Adds the world's one `T`, or replaces it in place. The reference lasts until it is removed.
    template <class T>
        requires(!detail::AnyLarge<T>)
    detail::Accessed<T>& set_resource(T value);
    /// @private The same for a large value, which is kept off the stack.
    template <detail::AnyLarge T>
    detail::Accessed<T>& set_resource(const T& value) {
        return resources().set_large(detail::Box<T>(value));
    }
    /// @private The same for one that is moved from.
    template <detail::AnyLarge T>
        requires std::is_same_v<T, std::remove_cvref_t<T>>
    detail::Accessed<T>& set_resource(T&& value) {
        return resources().set_large(detail::Box<T>(std::forward<T>(value)));
    }
    /// The world's `T`, else the app's. One of them must have it. The reference lasts until it is removed.
    template <class T>
    [[nodiscard]] detail::Accessed<T>& resource();
    /// The world's `T`, else the app's, for reading. One of them must have it.
    template <class T>
    [[nodiscard]] const T& resource() const;
    /// The world's `T`, else the app's, else null.
    template <class T>
    [[nodiscard]] detail::Accessed<T>* try_resource();
    /// The world's `T` for reading, else the app's, else null.
    template <class T>
    [[nodiscard]] const T* try_resource() const;
    /// Destroys the world's `T`, which is a structural change. False if it has none.
    template <class T>
    bool remove_resource();

    /// @}
    /// @name Links
    /// @{

    /// Links `source` to `target`. Unless the kind is `many`, that replaces any link of this kind that
    /// `source` had. A dead end is an error, and so is a cycle in an acyclic kind. A link with data gets
    /// `Kind{}`.
    template <class Kind>
    void link(Entity source, Entity target);
    /// The same with the link's data. If the pair is linked already, it only replaces the data, which is no
    /// structural change.
    template <detail::LinkValue Kind>
    void link(Entity source, Entity target, Kind data);
    /// Removes all of the source's links of this kind. False if it has none, or is dead.
    template <class Kind>
    bool unlink(Entity source);
    /// Removes one link. False if there is no such link.
    template <class Kind>
    bool unlink(Entity source, Entity target);
    /// Whether both are alive, and `source` is linked to `target`.
    template <class Kind>
    [[nodiscard]] bool linked(Entity source, Entity target) const;
    /// The data of the link, or null if there is no such link. It lasts as long as the link, up to a restore
    /// or a load.
    template <class Kind>
    [[nodiscard]] detail::Accessed<Kind>* link_data(Entity source, Entity target);
    /// The data of the link for reading, or null.
    template <class Kind>
    [[nodiscard]] const Kind* link_data(Entity source, Entity target) const;
    /// What the entity is linked to, or null. The kind must not be `many`.
    template <class Kind>
    [[nodiscard]] Entity target(Entity source) const;
    /// All that the entity is linked to, in order of linking.
    template <class Kind>
    [[nodiscard]] Targets targets(Entity source) const;
    /// What is linked to the entity, in order of linking.
    template <class Kind>
    [[nodiscard]] Sources sources(Entity target) const;
    /// All the links of a kind.
    template <class Kind>
    [[nodiscard]] Links<Kind> links() const;

    /// @}
    /// @name Hooks
    /// Hooks run at once, in order of connecting. After the parameters shown, a hook may take `Res`,
    /// `Commands&`, `EventWriter`, `Query`, `Links`, `LinkData`, `Matcher` and `const World&`.
    /// @{

    /// Calls `hook(Entity, T&)` after an entity has gained a `T`.
    template <class T, class F>
    Subscription on_add(F hook);
    /// Calls `hook(Entity, const T& old, T& now)` after `set` has replaced a `T`.
    template <class T, class F>
    Subscription on_set(F hook);
    /// Calls `hook(Entity, T&)` before an entity loses its `T`, in any way.
    template <class T, class F>
    Subscription on_remove(F hook);
    /// Calls `hook(Entity source, Entity target)` after a link was made.
    template <class Kind, class F>
    Subscription on_link(F hook);
    /// Calls `hook(Entity source, Entity target)` before a link goes, in any way.
    template <class Kind, class F>
    Subscription on_unlink(F hook);
    /// Calls `hook(Entity)` after a change has made an entity match the filters: `With`, `Without`, `AnyOf`
    /// and `IncludeDisabled`, as in a query. A restore or a load is no such change.
    template <class... Filters, class F>
    Subscription on_match(F hook);
    /// Calls `hook(Entity)` when a change ends an entity's match, while it still has what it is about to
    /// lose.
    template <class... Filters, class F>
    Subscription on_unmatch(F hook);
    /// Has `rule(const T&)` check each value given to a spawn, a set or a load, before anything changes.
    /// It returns `bool`, or a `Result<>` that says why not. It may take the `Entity` first, which is null
    /// for a spawn, and the read-only parameters of a hook after. During a load it sees the loaded world.
    template <class T, class F>
    Subscription validate(F rule);
    /// How many commands the commands of hooks may give rise to in one call. The default is 1,000,000.
    void set_cascade_limit(std::size_t commands);

    /// @}
    /// @name Events and signals
    /// @{

    /// Sends a buffered event, which each `EventReader<E>` will get once.
    template <class E>
    void send(E event);
    /// How many events of a type, or of `Removed<T>`, may wait before the oldest are dropped.
    /// The default is 1,048,576.
    template <class E>
    void set_event_capacity(std::size_t capacity);
    /// Calls `handler(const S&)` for each `emit`. It may take the further parameters of a hook, or `World&`.
    template <class S, class F>
    Subscription connect(F handler);
    /// Calls the handlers that are connected now, in order of connecting.
    template <class S>
    void emit(const S& signal);
    /// The same as `emit`, for programs in which Qt has made that word a macro.
    template <class S>
    void trigger(const S& signal) {
        emit(signal);
    }

    /// @}
    /// @name Snapshots
    /// @{

    /// Copies the state into the snapshot, whose buffers it reuses. A value that cannot be copied is an
    /// error.
    void snapshot(Snapshot& snapshot) const;
    /// Replaces the state with that of the snapshot, and emits `Restored`. It runs no hooks but `on_remove`
    /// for the transient values of entities that vanish.
    void restore(const Snapshot& snapshot);
    /// Makes `snapshot`, `restore` and `hash` cost by the blocks of rows that were written, with the same
    /// results. In return, write components and link data only through non-const access, and not through a
    /// reference that was kept across one of those calls. It is a structural change, but not of state.
    void set_incremental(bool on);

    /// @}
    /// @name Values
    /// The entity must have the component, and its type must be `described()`.
    /// @{

    /// A view that reads the entity's component. It lasts until the next structural change, and views of its
    /// parts until the component is next written.
    [[nodiscard]] ConstValue value(Entity entity, TypeId type) const;
    /// Calls `change(Value)` on a copy of the component, and gives that to `set`, with its rules and hooks.
    /// If `change` throws, returns a `Result<>` that is a failure, or has its value refused, that is an error
    /// and nothing changes.
    template <class F>
    void edit(Entity entity, TypeId type, F change) {
        edit_copy("edit", entity, type, detail::ValueEdit::of(change)).value();
    }
    /// As `edit`, for what a person asks for. It returns a failure or a refusal, and also fails if the entity
    /// is dead or lacks the component.
    template <class F>
    Result<> try_edit(Entity entity, TypeId type, F change) {
        return edit_copy({}, entity, type, detail::ValueEdit::of(change));
    }

    /// @}
    /// @name The untyped side
    /// @{

    /// Makes a type at run time. Defining the same again returns the same id, whose default value stays.
    TypeId define_type(const TypeDefinition& definition);
    /// The component type or defined type of that name that this world has met, or the null id. Two are an
    /// error.
    [[nodiscard]] TypeId find_type(std::string_view name) const;
    /// The component types that this world has met, by name.
    [[nodiscard]] std::vector<TypeId> component_types() const;
    /// The types of the entity's components, by name. A dead entity has none.
    [[nodiscard]] std::vector<TypeId> components(Entity entity) const;
    /// Whether the entity is alive and has the component.
    [[nodiscard]] bool has(Entity entity, TypeId type) const;
    /// Whether the entity is alive and has the component, and that is not switched off.
    [[nodiscard]] bool is_on(Entity entity, TypeId type) const;
    /// The entity's value for reading, or null if it has none or is dead. It lasts until the next structural
    /// change.
    [[nodiscard]] const void* try_get(Entity entity, TypeId type) const;
    /// The entity in the lowest slot that has this value of an indexed type, or null.
    [[nodiscard]] Entity find(TypeId type, const void* value) const;
    /// All the entities that have this value of an indexed type, in order of slot.
    [[nodiscard]] std::vector<Entity> find_all(TypeId type, const void* value) const;
    /// As `set`, with a copy of the value. Null stands for the type's default value.
    void set_copy(Entity entity, TypeId type, const void* value = nullptr);
    /// Removes the component. False if the entity lacks it, or is dead.
    bool remove(Entity entity, TypeId type);
    /// The entities that match the terms, as a view that lasts as long as the world.
    [[nodiscard]] UntypedQuery query(std::span<const TypeTerm> terms, QueryOptions options = {});
    /// Takes the terms in braces: `world.query({position, {velocity, TypeTerm::read}})`.
    [[nodiscard]] UntypedQuery query(std::initializer_list<TypeTerm> terms, QueryOptions options = {});
    /// The types of the resources that `resource` would find, by name.
    [[nodiscard]] std::vector<TypeId> resource_types() const;
    /// The world's resource of that type, else the app's, else null. Do not write to one whose type is
    /// immutable.
    [[nodiscard]] void* try_resource(TypeId type);
    /// The resource of that type for reading, or null.
    [[nodiscard]] const void* try_resource(TypeId type) const {
        return const_cast<World&>(*this).try_resource(type);
    }
    /// The kinds of link that have been used, in order of first use.
    [[nodiscard]] std::vector<TypeId> link_kinds() const;
    /// What the entity is linked to by this kind of link, or null. The kind must not be `many`.
    [[nodiscard]] Entity target(Entity source, TypeId kind) const;
    /// All that the entity is linked to by this kind of link, in order of linking.
    [[nodiscard]] Targets targets(Entity source, TypeId kind) const;
    /// Whether both are alive, and `source` is linked to `target` by this kind of link.
    [[nodiscard]] bool linked(Entity source, Entity target, TypeId kind) const;
    /// The data of the link, or null if there is no such link. Do not write to one whose type is immutable.
    [[nodiscard]] void* link_data(Entity source, Entity target, TypeId kind);
    /// The data of the link for reading, or null.
    [[nodiscard]] const void* link_data(Entity source, Entity target, TypeId kind) const;
    /// What is linked to the entity by this kind of link, in order of linking.
    [[nodiscard]] Sources sources(Entity target, TypeId kind) const;
    /// The tables in the order in which queries visit them, and then the sparse sets by name.
    [[nodiscard]] std::vector<TableInfo> tables() const;
    /// Moves the array that holds the entity's component to new memory, and returns the owner of the old,
    /// which keeps a copy. It is for a binding that has lent a script the array, and cannot get it back. The
    /// type must be trivially copyable. It changes no state, and a system may call it, but references and
    /// loops that are under way go on with the copy. Null if there is no such value, or it is a tag.
    [[nodiscard]] std::shared_ptr<void> detach_array(Entity entity, TypeId type);

    /// @}
    /// @name Untyped changes
    /// Each is the typed call of that name, with its hooks, rules and errors.
    /// @{

    /// As `spawn`, with values of different types.
    Entity spawn_values(std::span<const UntypedValue> values);
    /// Takes the values in braces: `world.spawn_values({{position, &at}, {health}})`.
    Entity spawn_values(std::initializer_list<UntypedValue> values);
    /// As `spawn_many`. Each pointer is to an array of `count` values, or is null for as many defaults.
    std::vector<Entity> spawn_arrays(std::size_t count, std::span<const UntypedValue> arrays);
    /// Takes the arrays in braces.
    std::vector<Entity> spawn_arrays(std::size_t count, std::initializer_list<UntypedValue> arrays);
    /// As `set`, with values of different types.
    void set_values(Entity entity, std::span<const UntypedValue> values);
    /// Takes the values in braces.
    void set_values(Entity entity, std::initializer_list<UntypedValue> values);
    /// Despawns the query's matches, and returns their number.
    std::size_t despawn_all(const UntypedQuery& query);
    /// Gives each of the query's matches a copy of the value, and returns their number.
    std::size_t set_all(const UntypedQuery& query, UntypedValue value);
    /// Removes the component from those of the query's matches that have it, and returns the number of
    /// matches.
    std::size_t remove_all(const UntypedQuery& query, TypeId type);
    /// Adds the world's one value of the type, or replaces it in place. The pointer lasts until it is
    /// removed.
    void* set_resource(UntypedValue value);
    /// Destroys the world's resource of that type, which is a structural change. False if it has none.
    bool remove_resource(TypeId type);
    /// Switches the entity's component off.
    void switch_off(Entity entity, TypeId type);
    /// Switches the entity's component on.
    void switch_on(Entity entity, TypeId type);
    /// Links `source` to `target`. A link with data gets the kind's default value.
    void link(Entity source, Entity target, TypeId kind);
    /// Links them with this data: `world.link(ada, bob, {owes, &debt})`.
    void link(Entity source, Entity target, const UntypedValue& data);
    /// Removes all of the source's links of this kind. False if it has none, or is dead.
    bool unlink(Entity source, TypeId kind);
    /// Removes one link. False if there is no such link.
    bool unlink(Entity source, Entity target, TypeId kind);
    /// Sends a buffered event: `world.send({hit, &damage})`.
    void send(UntypedValue event);
    /// How many events of that type may wait before the oldest are dropped.
    void set_event_capacity(TypeId type, std::size_t capacity);
    /// Calls the handlers that are connected to the signal's type now.
    void emit(const UntypedValue& signal);

    /// @}
    /// @name Untyped hooks
    /// They run among the typed ones, in order of connecting. After the parameters shown, each may take a
    /// `const UntypedContext&`, which gives what the access list names. Do not write to an immutable value.
    /// @{

    /// Calls `hook(Entity, void* value)` after an entity has gained the component.
    template <class F>
    Subscription on_add(TypeId type, const AccessList& access, F hook);
    /// Calls `hook(Entity, const void* old, void* now)` after `set` has replaced the component.
    template <class F>
    Subscription on_set(TypeId type, const AccessList& access, F hook);
    /// Calls `hook(Entity, void* value)` before an entity loses the component, in any way.
    template <class F>
    Subscription on_remove(TypeId type, const AccessList& access, F hook);
    /// Calls `hook(Entity source, Entity target)` after a link of this kind was made.
    template <class F>
    Subscription on_link(TypeId kind, const AccessList& access, F hook);
    /// Calls `hook(Entity source, Entity target)` before a link of this kind goes, in any way.
    template <class F>
    Subscription on_unlink(TypeId kind, const AccessList& access, F hook);
    /// Calls `hook(Entity)` after a change has made an entity match these `with`, `without` and `any_of`
    /// terms.
    template <class F>
    Subscription on_match(const QueryTerms& filters, const AccessList& access, F hook);
    /// Calls `hook(Entity)` when a change ends an entity's match.
    template <class F>
    Subscription on_unmatch(const QueryTerms& filters, const AccessList& access, F hook);
    /// Has `rule(Entity, const void* value)` check each value, and return `bool` or `Result<>`. The entity is
    /// null for a spawn.
    template <class F>
    Subscription validate(TypeId type, const AccessList& access, F rule);
    /// Calls `handler(const void* signal)` for each `emit` of that type.
    template <class F>
    Subscription connect(TypeId type, const AccessList& access, F handler);

    /// @}

private:
    friend detail::Core& detail::core_of(const World& world);
    friend detail::Preview;

    [[nodiscard]] WEFT_INLINE detail::Storage& storage() const {
        if (parts_.storage == nullptr) fail_moved();
        return *parts_.storage;
    }
    [[nodiscard]] WEFT_INLINE detail::Mutator& mutator() const {
        if (parts_.mutator == nullptr) fail_moved();
        return *parts_.mutator;
    }
    [[noreturn]] WEFT_COLD static void fail_moved();
    void tear_down() noexcept;

    // The untyped halves of the templates above.
    void reserve_for(const detail::Pack* pack, std::size_t count);
    [[nodiscard]] detail::Matches& matches(const detail::QuerySpec& spec) const;
    [[nodiscard]] detail::QueryCache& query_cache() const;
    [[nodiscard]] Matcher matcher() const;
    void run_loop(const detail::Routine& routine, void* callable);
    [[nodiscard]] detail::Resources& resources() const { return storage().resources; }
    bool remove_resource_of(const detail::TypeInfo& type);
    [[nodiscard]] const detail::LinkStore& link_store(detail::LinkKind kind) const;
    [[nodiscard]] const detail::LinkStore& link_store(TypeId kind) const;
    Subscription subscribe(detail::HookKind kind, const detail::TypeInfo& type, detail::Callback callback);
    Subscription subscribe(detail::HookKind kind, std::string_view call, TypeId type,
                           const AccessList& access, detail::UntypedFunction function);
    Subscription subscribe(detail::HookKind kind, const detail::QuerySpec& filters,
                           detail::Callback callback);
    Subscription subscribe(detail::HookKind kind, std::string_view call, const QueryTerms& filters,
                           const AccessList& access, detail::UntypedFunction function);
    void set_capacity_of(detail::ChannelKey key, std::size_t capacity);
    Result<> edit_copy(std::string_view call, Entity entity, TypeId type, detail::ValueEdit change);
    void emit_value(const detail::TypeInfo& type, const void* signal);

    /// The core, and the two parts of it that the templates use. All three are null after a move.
    struct Parts {
        detail::Core* core = nullptr;
        detail::Storage* storage = nullptr;
        detail::Mutator* mutator = nullptr;
        /// The storage again, or after a move one that has no entities. A test for null in front of a look-up
        /// would keep g++ from taking the rest out of a loop, so only a look-up that misses makes that test.
        const detail::Storage* searched = nullptr;
    };
    [[nodiscard]] static Parts no_parts() noexcept;

    Parts parts_;
};

}  // namespace weft

#include <weft/world/detail/world.inl>
