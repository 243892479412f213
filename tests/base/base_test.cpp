#include <cstdint>
#include <memory>
#include <sstream>
#include <string>
#include <unordered_set>

#include <support/errors.hpp>
#include <weft/base/entity.hpp>
#include <weft/base/result.hpp>

namespace {

using weft::Entity;
using weft::detail::make_entity;

TEST(Entity, IsNullByDefault) {
    static_assert(sizeof(Entity) == 8 && std::is_trivially_copyable_v<Entity>);
    EXPECT_FALSE(Entity{});
    EXPECT_TRUE(make_entity(0, 1));
    EXPECT_EQ(to_string(Entity{}), "null");
}

TEST(Entity, PrintsComparesHashesAndConverts) {
    const Entity entity = make_entity(12, 3);
    std::ostringstream text;
    text << entity;
    EXPECT_EQ(text.str(), "12v3");
    EXPECT_EQ(Entity::from_bits(entity.bits()), entity);
    EXPECT_LT(entity, make_entity(13, 3));
    std::unordered_set<std::size_t> hashes;
    for (std::uint32_t i = 0; i < 100; ++i) hashes.insert(std::hash<Entity>{}(make_entity(i % 10, i / 10)));
    EXPECT_EQ(hashes.size(), 100U);
}

TEST(Result, HoldsAValueOrSaysWhyNot) {
    weft::Result<std::unique_ptr<int>> good = std::make_unique<int>(3);
    ASSERT_TRUE(good);
    EXPECT_ERROR("a Result that succeeded", good.error());
    EXPECT_EQ(**std::move(good), 3);

    const weft::Result<int> bad = weft::Error{"no luck"};
    EXPECT_FALSE(bad);
    EXPECT_STREQ(bad.error().what(), "no luck");
    EXPECT_ERROR("no luck", *bad);
    EXPECT_TRUE(weft::Result<>{});
    EXPECT_ERROR("no luck", weft::Result<>{bad.error()}.value());
}

}  // namespace
