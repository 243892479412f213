// Common mistakes that must not compile. Beside each name are words from the static_assert that must be the
// first error. CMakeLists.txt compiles the file once for each.

#include <any>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <variant>

#include <weft/weft.hpp>

struct Position {
    float x, y;
};
struct Velocity {
    float x, y;
};
struct Hit {};
struct Pinned {
    std::mutex mutex;
};
struct Guarded {
    explicit Guarded() = default;
    int low = 0, high = 0;
};
struct Bag {
    std::unordered_map<std::string, int> items;
};

#ifdef FIELD_LEFT_OUT  // leaves out a member
WEFT_FIELDS(Position, x);
#endif
#ifdef FIELD_LEFT_OUT_AFTER_EMPTY_BASE  // leaves out a member
struct Short : Hit {
    int coins, gems;
};
WEFT_FIELDS(Short, coins);
#endif
#ifdef FIELD_LEFT_OUT_AFTER_SEVERAL_BASES  // leaves out a member
struct Short : Position, Hit, Guarded {
    int coins, gems;
};
WEFT_FIELDS(Short, x, y, low, high, coins);
#endif
#ifdef FIELD_LEFT_OUT_OF_A_BASE  // leaves out a member
struct Short : Hit, Position {
    int coins;
};
WEFT_FIELDS(Short, x, coins);
#endif
#ifdef FIELD_LEFT_OUT_WITH_ITS_WHOLE_BASE  // leaves out a member
struct Short : Guarded {
    int coins;
};
WEFT_FIELDS(Short, coins);
#endif
#ifdef FIELD_LEFT_OUT_AFTER_A_MEMBER_OF_THE_BASE_TYPE  // leaves out a member
struct Short : Position {
    Position end;
    int colour;
};
WEFT_FIELDS(Short, x, y, end);
#endif
#ifdef FIELD_LEFT_OUT_BEFORE_AN_EXPLICIT_CONSTRUCTOR  // leaves out a member
struct Short {
    int coins, gems;
    Guarded guarded;
};
WEFT_FIELDS(Short, coins);
#endif
#ifdef FIELD_LEFT_OUT_IN_PADDING_AFTER_A_LONG_ARRAY  // leaves out a member
struct Short : Hit {
    double samples[2000];
    char unit, scale;
};
WEFT_FIELDS(Short, samples, unit);
#endif
#ifdef FIELD_LEFT_OUT_FOR_A_STATIC_ONE  // leaves out a member
struct Short {
    int coins, gems;
    static inline int total;
};
WEFT_FIELDS(Short, coins, total);
#endif
#ifdef FIELD_LEFT_OUT_THAT_TAKES_ANYTHING  // leaves out a member
struct Short {
    std::any anything;
    int coins;
};
WEFT_FIELDS(Short, coins);
#endif
#ifdef BIT_FIELD_LEFT_OUT  // leaves out a member
struct Short {
    int low : 3, high : 3;
};
WEFT_FIELDS(Short, low);
#endif
#ifdef FIELD_LEFT_OUT_OF_A_TEMPLATE  // leaves out a member
template <class T>
struct Short {
    T low, high;
};
WEFT_TEMPLATE_FIELDS((class T), (Short<T>), low);
const auto described = weft::type_id<Short<int>>();
#endif
#ifdef MISSPELT_FIELD  // not a public member
WEFT_FIELDS(Position, x, z);
#endif
#ifdef REFERENCE_FIELD  // lists a reference
struct Odd {
    int& member;
};
WEFT_FIELDS(Odd, member);
const auto described = weft::type_id<Odd>();
#endif
#ifdef CONST_BIT_FIELD  // cannot be const
struct Odd {
    const int member : 3;
};
WEFT_FIELDS(Odd, member);
const auto described = weft::type_id<Odd>();
#endif
#ifdef ALTERNATIVE_LEFT_OUT  // must list the type of each alternative
using Event = std::variant<Hit, Position>;
WEFT_VARIANT(Event, Hit);
#endif
#ifdef ALTERNATIVE_OF_ANOTHER_VARIANT  // must list the type of each alternative
using Event = std::variant<Hit, Position>;
WEFT_VARIANT(Event, Hit, Velocity);
#endif
#ifdef ALTERNATIVES_OF_ONE_NAME  // Give each an alias
using Event = std::variant<int, int>;
WEFT_VARIANT(Event, int, int);
#endif
#ifdef VARIANT_NAMED_IN_AN_UNRELATED_NAMESPACE  // Move it to the global namespace
namespace elsewhere {
using Event = std::variant<int, float>;
WEFT_VARIANT(Event, int, float);
}  // namespace elsewhere
#endif
#ifdef STRUCT_AS_A_VARIANT  // is for a std::variant
WEFT_VARIANT(Position, float);
#endif
#ifdef STRINGS_IN_AN_INLINE_VECTOR  // holds trivially copyable values
weft::InlineVector<std::string, 2> names;
#endif
#ifdef CONST_FIELD  // cannot be const
struct Odd {
    const int member = 0;
};
WEFT_FIELDS(Odd, member);
const auto described = weft::type_id<Odd>();
#endif
#ifdef VOLATILE_FIELD  // cannot be volatile
struct Odd {
    volatile int member;
};
WEFT_FIELDS(Odd, member);
const auto described = weft::type_id<Odd>();
#endif
#ifdef LONG_DOUBLE_FIELD  // cannot be a long double
struct Odd {
    long double member;
};
WEFT_FIELDS(Odd, member);
const auto described = weft::type_id<Odd>();
#endif
#ifdef POINTER_FIELD  // cannot be a pointer
struct Odd {
    int* member;
};
WEFT_FIELDS(Odd, member);
const auto described = weft::type_id<Odd>();
#endif
#ifdef UNORDERED_SET_FIELD  // Use std::set,
struct Odd {
    std::unordered_set<int> member;
};
WEFT_FIELDS(Odd, member);
const auto described = weft::type_id<Odd>();
#endif
#ifdef UNORDERED_MULTISET_FIELD  // Use std::multiset,
struct Odd {
    std::unordered_multiset<int> member;
};
WEFT_FIELDS(Odd, member);
const auto described = weft::type_id<Odd>();
#endif
#ifdef UNORDERED_MULTIMAP_FIELD  // Use std::multimap,
struct Odd {
    std::unordered_multimap<int, int> member;
};
WEFT_FIELDS(Odd, member);
const auto described = weft::type_id<Odd>();
#endif
#ifdef UNORDERED_FIELD  // order is not repeatable. Use std::map,
WEFT_FIELDS(Bag, items);
const auto described = weft::type_id<Bag>();
#endif

struct Follows {};
struct Knows {};
struct Watched {};
template <>
inline constexpr weft::Traits weft::traits<Watched>{.tracked = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<Knows>{.many = true};

#ifdef SYMMETRIC_WITHOUT_MANY  // need .many too
template <>
inline constexpr weft::LinkTraits weft::link_traits<Follows>{.symmetric = true};
#endif
#ifdef MANY_WITH_DESPAWN_SOURCES  // despawn_sources does not go with many
template <>
inline constexpr weft::LinkTraits weft::link_traits<Follows>{.despawn_sources = true, .many = true};
#endif
#ifdef SYMMETRIC_AND_ACYCLIC  // acyclic does not go with symmetric
template <>
inline constexpr weft::LinkTraits weft::link_traits<Follows>{
    .acyclic = true, .many = true, .symmetric = true};
#endif
#ifdef INDEXED_BUT_MUTABLE  // must also be .immutable
template <>
inline constexpr weft::Traits weft::traits<Hit>{.indexed = true};
const auto indexed = weft::type_id<Hit>();
#endif

void mistakes_with_links(weft::World& world, weft::Entity entity) {
    using weft::ChildOf, weft::Inherited, weft::Linked, weft::Via;
    world.link<Follows>(entity, entity);
#ifdef ONE_TARGET_OF_MANY  // use targets()
    entity = world.target<Knows>(entity);
#endif
#ifdef TOP_DOWN_OF_MANY  // use targets()
    world.links<Knows>().top_down(world.query<>(), world.query<>(), [] {});
#endif
#ifdef KIND_AS_A_COMPONENT  // is not a component
    world.spawn(Knows{});
#endif
#ifdef KIND_AS_A_QUERY_TERM  // Match on it with
    world.query<weft::With<Knows>>().each([] {});
#endif
#ifdef KIND_AS_A_COMPONENT_IN_A_PATTERN  // In a pattern, write
    weft::Pattern{}.with<Knows>({});
#endif
#ifdef DATA_OF_A_PLAIN_LINK  // Only a kind of link that carries data
    *world.link_data<Follows>(entity, entity) = {};
#endif
#ifdef CHANGE_FILTER_AT_THE_FAR_END  // cannot test the far end
    world.query<Linked<Follows, weft::Changed<Watched>>>().each([] {});
#endif
#ifdef COMPONENT_AT_THE_FAR_END  // hand out nothing
    world.query<Linked<Follows, Position>>().each([] {});
#endif
#ifdef VIA_THAT_WRITES  // Via and Inherited only read
    world.each([](Via<Follows, Position>) {});
#endif
#ifdef VIA_OF_MANY  // this one has `many`
    world.each([](Via<Knows, const Position>) {});
#endif
#ifdef VIA_OF_WHAT_IS_WRITTEN  // Use Links::top_down()
    world.each([](Position&, Via<Follows, const Position>) {});
#endif
#ifdef INHERITED_OF_WHAT_IS_WRITTEN  // Use Links::top_down()
    world.each([](Position*, Inherited<ChildOf, const Position>) {});
#endif
#ifdef INHERITED_WITH_CYCLES  // needs an acyclic kind
    world.each([](Inherited<Follows, const Position>) {});
#endif
#ifdef MATCH_WITHOUT_ITS_PARAMETER  // takes a const weft::Match&
    world.match(weft::Pattern{}, [](weft::Entity) {});
#endif
#ifdef SWITCH_WITHOUT_THE_TRAIT  // need a switchable type
    world.switch_off<Position>(entity);
#endif
#ifdef FIND_WITHOUT_THE_TRAIT  // need an indexed type
    entity = world.find(Position{});
#endif
#ifdef COMPONENT_IN_A_MATCH_HOOK  // take the filters With
    world.on_match<Position>([](weft::Entity) {}).detach();
#endif
#ifdef MATCH_HOOK_THAT_NEEDS_NOTHING  // Add With or AnyOf
    world.on_match<weft::Without<Position>>([](weft::Entity) {}).detach();
#endif
}

void mistakes(weft::World& world, weft::Schedule& schedule, weft::Commands& commands, weft::Entity entity) {
    using weft::stage::update;
#ifdef NUMBER_AS_COMPONENT  // movable class or enum
    world.spawn(42);
#endif
#ifdef ENTITY_AS_COMPONENT  // Wrap a number, pointer or Entity
    commands.set(entity, entity);
#endif
#ifdef SAME_COMPONENT_TWICE  // given twice
    world.spawn(Position{}, Position{});
#endif
#ifdef GET_OF_A_REFERENCE  // named without & or *
    world.get<Position&>(entity).x = 1;
#endif
#ifdef GET_OF_AN_IMMOVABLE_TYPE  // movable class
    world.get<Pinned>(entity).mutex.lock();
#endif
#ifdef IMMOVABLE_RESOURCE  // movable class
    world.set_resource(Pinned{});
#endif
#ifdef SPAWN_MANY_WITHOUT_A_TUPLE  // must return a std::tuple
    world.spawn_many(3, [](std::size_t) { return Position{}; });
#endif
#ifdef SPAWN_MANY_WITHOUT_AN_INDEX  // must take a std::size_t
    world.spawn_many(3, [] { return std::tuple{Position{}}; });
#endif
#ifdef REFERENCE_IN_A_QUERY  // written as T or const T
    world.query<Position&>().each([](Position&) {});
#endif
#ifdef POINTER_IN_A_QUERY  // written as T or const T
    world.query<Position*>().each([](Position*) {});
#endif
#ifdef SAME_TERM_TWICE  // use Query::each_pair()
    world.each([](Position&, const Position&) {});
#endif
#ifdef PARAMETERS_OUT_OF_ORDER  // components in order
    world.query<Position, Velocity>().each([](Velocity&, Position&) {});
#endif
#ifdef WRITE_TO_A_CONST_TERM  // const T& for const T
    world.query<const Position>().each([](Position&) {});
#endif
#ifdef WRITE_TO_A_CONST_WORLD  // only have const components
    std::as_const(world).query<Position>().each([](Position&) {});
#endif
#ifdef CHUNKS_WITHOUT_SPANS  // must take a std::span
    world.query<Position>().chunks([](Position&) {});
#endif
#ifdef PAIR_OF_ONE  // twice over
    world.query<Position>().each_pair([](Position&) {});
#endif
#ifdef MUTABLE_PAR_EACH  // cannot be mutable
    world.query<Position>().par_each([count = 0](Position&) mutable { ++count; });
#endif
#ifdef SET_ALL_WITHOUT_A_VALUE  // one or more components
    world.set_all(world.query<Position>());
#endif
#ifdef SET_ALL_OF_A_MOVE_ONLY_TYPE  // that can be copied
    world.set_all(world.query<Position>(), std::unique_ptr<Hit>{});
#endif
#ifdef REMOVE_ALL_OF_ONE_TYPE_TWICE  // given twice
    world.remove_all<Hit, Hit>(world.query<Position>());
#endif
#ifdef TOP_DOWN_ALONG_CYCLES  // say acyclic
    world.links<Hit>().top_down(world.query<Position>(), world.query<Velocity>(),
                                [](Position&, Velocity&) {});
#endif
#ifdef TOP_DOWN_WITHOUT_THE_TARGET  // what the first query hands out
    world.links<weft::ChildOf>().top_down(world.query<Position>(), world.query<Velocity>(), [](Velocity&) {});
#endif
#ifdef CHANGES_OF_AN_UNTRACKED_TYPE  // need a tracked type
    world.query<weft::Changed<Position>>().each([] {});
#endif
#ifdef WRITE_TO_AN_IMMUTABLE_TYPE  // This component is immutable
    world.each([](weft::Name&) {});
#endif
#ifdef GENERIC_LAMBDA_AS_A_SYSTEM  // needs one signature
    schedule.add(update, [](auto&) {});
#endif
#ifdef COMPONENT_BY_VALUE  // writes to it would be lost
    schedule.add(update, [](Position) {});
#endif
#ifdef FLOAT_FOR_THE_TIME  // Res<const weft::Time>
    schedule.add(update, [](Position&, float) {});
#endif
#ifdef TIME_AS_A_COMPONENT  // Res<const weft::Time>
    schedule.add(update, [](Position&, const weft::Time&) {});
#endif
#ifdef NUMBER_AS_A_RESOURCE  // Wrap a number in a struct
    schedule.add(update, [](weft::Res<int>) {});
#endif
#ifdef RESOURCE_IN_A_STD_OPTIONAL  // may be absent
    schedule.add(update, [](const std::optional<weft::Res<Position>>&) {});
#endif
#ifdef COMMANDS_BY_VALUE  // by reference
    schedule.add(update, [](weft::Commands) {});
#endif
#ifdef WORLD_IN_A_LOOP  // Take Commands& to change the world
    schedule.add(update, [](Position&, weft::World&) {});
#endif
#ifdef READER_PER_ENTITY  // cannot read events
    schedule.add(update, [](Position&, weft::EventReader<Hit>) {});
#endif
#ifdef SYSTEM_WITH_A_RESULT  // A system returns void
    schedule.add(update, [](Position& position) { return position.x; });
#endif
#ifdef CONDITION_THAT_WRITES  // only reads
    schedule.add(update, [] {}).run_if([](weft::Res<Position>) { return true; });
#endif
#ifdef LOCAL_OUTSIDE_A_SCHEDULE  // system in a Schedule
    world.each([](Position&, weft::Local<int>) {});
#endif
#ifdef HOOK_WITHOUT_ITS_ENTITY  // wrong leading parameters
    world.on_add<Position>([](Position&) {}).detach();
#endif
#ifdef UNTYPED_HOOK_WITHOUT_ITS_ENTITY  // untyped function has the wrong parameters
    world.on_add(weft::type_id<Position>(), {}, [](void*) {}).detach();
#endif
#ifdef UNTYPED_VALUE_AS_A_COMPONENT  // Use spawn_values()
    world.spawn(weft::UntypedValue{weft::type_id<Position>()});
#endif
#ifdef LOOKUP_OUTSIDE_THE_QUERY  // a component that the query hands out
    world.query<Position>().try_get<Velocity>(entity)->x = 1;
#endif
#ifdef RANDOM_BOUNDS_OF_TWO_TYPES  // one integer type
    weft::Random{}.between(0, world.size());
#endif
#ifdef THEN_WITHOUT_THE_WORLD  // takes (World&, Entity)
    commands.spawn().then([](weft::Entity) {});
#endif
}
