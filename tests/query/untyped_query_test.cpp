// The chunks, alternatives and look-ups of untyped queries.

#include <cstddef>
#include <span>

#include <support/components.hpp>
#include <support/errors.hpp>
#include <support/script_objects.hpp>

namespace {

using namespace support;
using weft::Entity;
using weft::type_id;
using weft::TypeId;
using weft::TypeTerm;
using weft::UntypedChunk;
using weft::World;

std::vector<Entities> chunks_of(const weft::UntypedQuery& query) {
    std::vector<Entities> found;
    query.chunks([&](const UntypedChunk& chunk) {
        found.emplace_back(chunk.entities().begin(), chunk.entities().end());
    });
    return found;
}

template <class Kind>
void scatter(World& world) {
    weft::Random random{5};
    for (int i = 0; i < 300; ++i) {
        const Entity entity = world.spawn();
        if (random.chance(0.8)) world.set(entity, Position{});
        if (random.chance(0.6)) world.set(entity, Health<Kind>{i});
        if (random.chance(0.3)) world.set(entity, Frozen<Kind>{});
        if (random.chance(0.3)) world.set(entity, Label<InTable>{});
    }
}

STORAGE_SUITE(UntypedQueries);

TYPED_TEST(UntypedQueries, ChunksAreThoseOfTheTypedQuery) {
    using Hp = Health<TypeParam>;
    World world;
    scatter<TypeParam>(world);
    const auto query = world.query({type_id<Position>(),
                                    {type_id<Hp>(), TypeTerm::optional_read},
                                    {type_id<Frozen<TypeParam>>(), TypeTerm::without}});
    weft::UntypedLoop loop = query.chunks();
    world.query<Position, weft::Optional<const Hp>, weft::Without<Frozen<TypeParam>>>().chunks(
        [&](std::span<const Entity> entities, std::span<Position> positions, std::span<const Hp> health) {
            const UntypedChunk* chunk = loop.next();
            ASSERT_NE(chunk, nullptr);
            EXPECT_EQ(chunk->entities().data(), entities.data());
            EXPECT_EQ(chunk->size(), entities.size());
            EXPECT_EQ(chunk->data(0), positions.data());
            EXPECT_EQ(chunk->values<const Hp>(1).data(), health.data());
            EXPECT_EQ(chunk->values<const Hp>(1).size(), health.size());
            EXPECT_EQ(chunk->data(2), nullptr);
        });
    EXPECT_ERROR("while a loop", world.spawn());
    EXPECT_EQ(loop.next(), nullptr);
    world.clear();
    EXPECT_EQ(loop.next(), nullptr);
}

TYPED_TEST(UntypedQueries, EachGroupOfAlternativesIsAnAnyOf) {
    using Hp = Health<TypeParam>;
    using Ice = Frozen<TypeParam>;
    World world;
    scatter<TypeParam>(world);
    const auto query = world.query({{type_id<Hp>(), TypeTerm::any_of},
                                    {type_id<Label<InTable>>(), TypeTerm::any_of},
                                    {type_id<Ice>(), TypeTerm::any_of, 1},
                                    {type_id<Position>(), TypeTerm::any_of, 1},
                                    {type_id<Hp>(), TypeTerm::optional_read}});
    Entities found;
    query.each([&](Entity entity, std::span<void* const> values) {
        found.push_back(entity);
        EXPECT_EQ(values[1], nullptr);
        EXPECT_EQ(values[4], world.try_get<Hp>(entity));
    });
    EXPECT_EQ(found, (matches<weft::AnyOf<Hp, Label<InTable>>, weft::AnyOf<Ice, Position>>(world)));
    EXPECT_ERROR(
        "any_of term for support::Position stands apart",
        world.query(
            {{type_id<Hp>(), TypeTerm::any_of}, type_id<Ice>(), {type_id<Position>(), TypeTerm::any_of}}));
}

TYPED_TEST(UntypedQueries, OnlyTermsThatWriteLeaveMarks) {
    World world;
    const TypeId score = world.define_type(int_type("Score", {.sparse = TypeParam::sparse, .tracked = true}));
    const Entities made = world.spawn_arrays(3, {score});
    const auto changed = world.query({{score, TypeTerm::changed}});
    const auto reading = world.query({{score, TypeTerm::read}});
    const auto writing = world.query({score});
    EXPECT_EQ(chunks_of(changed), std::vector<Entities>{made});
    chunks_of(reading);
    EXPECT_EQ(reading.try_get(made[0], 0), world.try_get(made[0], score));
    EXPECT_EQ(writing.try_get(made[1], 0), world.try_get(made[1], score));
    EXPECT_EQ(writing.try_get(world.spawn(), 0), nullptr);
    EXPECT_EQ(chunks_of(changed), std::vector<Entities>{{made[1]}});
    chunks_of(writing);
    EXPECT_EQ(chunks_of(changed), std::vector<Entities>{made});
}

TEST(UntypedChunks, AWrongIndexOrTypeIsAnError) {
    World world;
    const Entity entity = world.spawn(Position{}, Health<InTable>{});
    const auto query =
        world.query({{type_id<Position>(), TypeTerm::read}, {type_id<Health<InTable>>(), TypeTerm::with}});
    weft::UntypedLoop loop = query.chunks();
    const UntypedChunk& chunk = *loop.next();
    EXPECT_ERROR("Term 2 was asked of a query that has 2", chunk.data(2));
    EXPECT_ERROR("Term 2 was asked", query.try_get(entity, 2));
    EXPECT_ERROR("values<T>(0)...Position only reads", chunk.values<Position>(0));
    EXPECT_ERROR("another size or alignment", chunk.values<const float>(0));
    EXPECT_ERROR("another size or alignment", chunk.values<const double>(0));
    EXPECT_ERROR("is a filter", chunk.values<const int>(1));
}

}  // namespace
