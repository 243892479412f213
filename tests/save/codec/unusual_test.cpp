// Types that are legal but unusual, as components, resources and fields.

#include <functional>
#include <memory>

#ifdef __unix__
#include <pthread.h>
#endif

#include <save/game.hpp>

namespace game {
namespace {

using weft::World;

/// Neither its address nor its memory can be had in the usual way.
struct Shy {
    int number = 0;
    void operator&() const = delete;
    static void* operator new(std::size_t) = delete;
    static void operator delete(void*) = delete;
    auto operator<=>(const Shy&) const = default;
};
WEFT_FIELDS(Shy, number);

struct alignas(512) Aligned {
    int number = 0;
    bool operator==(const Aligned&) const = default;
};
WEFT_FIELDS(Aligned, number);

struct Explicit {
    explicit Explicit() = default;
    explicit Explicit(int given) : number(given) {}
    int number = 0;
    bool operator==(const Explicit&) const = default;
};
WEFT_FIELDS(Explicit, number);

struct Nothing {
    bool operator==(const Nothing&) const = default;
};

struct Curios {
    Shy shy;
    std::optional<Shy> maybe;
    std::map<Shy, Shy> by_shy;
    std::vector<Aligned> aligned;
    std::vector<Explicit> explicits;
    std::vector<bool> bits;
    wchar_t wide = 0;
    char8_t eight = 0;
    char16_t sixteen = 0;
    char32_t thirty_two = 0;
    signed char small = 0;
    std::string words[2][2];
    Nothing nothing;
    std::vector<Nothing> nothings;
    std::array<std::string, 0> none{};
    bool operator==(const Curios&) const = default;
};
WEFT_FIELDS(Curios, shy, maybe, by_shy, aligned, explicits, bits, wide, eight, sixteen, thirty_two, small,
            words, nothing, nothings, none);

#pragma pack(push, 1)
struct Packed {
    char letter = 0;
    std::int32_t number = 0;
};
#pragma pack(pop)
WEFT_FIELDS(Packed, letter, number);

struct Counted {
    static inline int total = 0;
    int own = 0;
};
WEFT_FIELDS(Counted, own, total);

/// Its default value has no plain form.
struct Pointing {
    std::shared_ptr<Position> to;
};
Position pointee(const Pointing& pointing) {
    if (!pointing.to) throw std::logic_error{"A default value was converted."};
    return *pointing.to;
}
Pointing point_to(Position position) {
    return {std::make_shared<Position>(position)};
}
WEFT_CONVERT(Pointing, pointee, point_to);

// Complete lists for types whose members are hard to count. tests/misuse has their incomplete twins.
namespace complete {
struct Tag {};
struct OtherTag {};
struct Point : Tag {
    int x, y;
};
WEFT_FIELDS(Point, x, y);
struct Segment : Point, OtherTag {
    Point end;
    Tag tag;
};
WEFT_FIELDS(Segment, tag, end, y, x);
struct Constructed : Explicit, Tag {
    Explicit other;
};
WEFT_FIELDS(Constructed, number, other);
struct Greedy {
    Greedy() = default;
    template <class T>
    Greedy(T /*anything*/) {}
    int first = 0, second = 0;
};
struct OnGreedy : Greedy {
    int third;
};
WEFT_FIELDS(OnGreedy, first, second, third);
struct Long : Tag, OtherTag {
    double samples[2000];
    char unit;
};
WEFT_FIELDS(Long, samples, unit);
struct LongOnPoint : Point {
    char text[2000];
};
WEFT_FIELDS(LongOnPoint, x, y, text);
struct Either : Tag {
    union {
        std::uint8_t bytes[4];
        std::uint32_t word;
    };
    int after;
};
WEFT_FIELDS(Either, word, after);
}  // namespace complete

using UnusualTypes = EachFormat;
INSTANTIATE_TEST_SUITE_P(, UnusualTypes, testing::Bool(), EachFormat::name);

TEST_P(UnusualTypes, SaveLoadHashDiffAndComeFromAPrefab) {
    weft::Schema with;
    with.component<Curios>("curios");
    with.component<Aligned>("aligned");
    with.component<Packed>("packed");
    with.component<complete::Segment>("segment");
    const Curios curios{.shy = {1},
                        .maybe = Shy{2},
                        .by_shy = {{{3}, {4}}},
                        .aligned = {{5}, {6}},
                        .explicits = {Explicit{7}},
                        .bits = {true, false, true},
                        .wide = L'é',
                        .eight = 200,
                        .sixteen = u'€',
                        .thirty_two = U'😀',
                        .small = -8,
                        .words = {{"a", "b"}, {"c", "d"}},
                        .nothing = {},
                        .nothings = {{}, {}}};
    World saved;
    const weft::Entity entity = saved.spawn(curios, Aligned{9}, Packed{'p', 10}, complete::Segment{});
    World loaded;
    EXPECT_OK(transfer(GetParam(), saved, with, loaded, with));
    EXPECT_TRUE(loaded.get<Curios>(entity) == curios);
    EXPECT_EQ(weft::hash(loaded, with), weft::hash(saved, with));
    loaded.get<Curios>(entity).maybe.emplace(Shy{0});
    EXPECT_EQ(differences(saved, loaded, with), "0v1 curios.maybe.number: 2 vs 0\n");

    const weft::Entity copy = weft::instantiate(loaded, weft::make_prefab(saved, with)).value().root();
    EXPECT_TRUE(loaded.get<Curios>(copy) == curios);
    EXPECT_EQ(loaded.get<Aligned>(copy).number + loaded.get<Packed>(copy).number, 19);
    EXPECT_EQ(weft::parse_definitions<Shy>(R"({"number": 3})").value().number, 3);
    EXPECT_EQ(weft::parse_definitions<Explicit>(R"({"number": 3})").value().number, 3);
}

TEST_P(UnusualTypes, AStaticMemberIsNotTakenForPartOfEachValue) {
    weft::Schema with;
    with.component<Counted>("counted");
    World saved;
    Counted::total = 7;
    const std::array entities{saved.spawn(Counted{1}), saved.spawn(Counted{2})};
    EXPECT_TRUE(support::mentions(weft::to_json(saved, with), R"({"own": 2, "total": 7})"));
    World loaded;
    EXPECT_OK(transfer(GetParam(), saved, with, loaded, with));
    EXPECT_EQ(loaded.get<Counted>(entities[1]).own, 2);
}

TEST_P(UnusualTypes, ASaveLoadsThoughADefaultValueCannotBeConverted) {
    weft::Schema with;
    with.component<Pointing>("pointing");
    World saved;
    const weft::Entity entity = saved.spawn(point_to({1, 2}));
    World loaded;
    EXPECT_OK(transfer(GetParam(), saved, with, loaded, with));
    EXPECT_EQ(loaded.get<Pointing>(entity).to->y, 2);
}

#ifdef __unix__

struct alignas(4096) Page {
    std::uint8_t kind = 0;
};
WEFT_FIELDS(Page, kind);

/// It takes 4 MiB, nearly all of it padding, which keeps its files short.
struct Tiles {
    Page pages[32][32];
};
WEFT_FIELDS(Tiles, pages);

struct Sealed {
    Tiles tiles;
};
const Tiles& unseal(const Sealed& sealed) {
    return sealed.tiles;
}
Sealed seal(const Tiles& tiles) {
    return {tiles};
}
WEFT_CONVERT(Sealed, unseal, seal);

struct Atlas {
    std::optional<Tiles> maybe;
    std::vector<Tiles> many;
    std::map<int, Tiles> by_number;
};
WEFT_FIELDS(Atlas, maybe, many, by_number);

/// Runs on a stack of 1 MiB, below a guard that no frame can jump.
void on_a_small_stack(std::function<void()> work) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, std::size_t{1} << 20U);
    pthread_attr_setguardsize(&attributes, std::size_t{1} << 26U);
    const auto run = [](void* function) -> void* {
        (*static_cast<std::function<void()>*>(function))();
        return nullptr;
    };
    pthread_t thread{};
    ASSERT_EQ(pthread_create(&thread, &attributes, run, &work), 0);
    pthread_join(thread, nullptr);
    pthread_attr_destroy(&attributes);
}

TEST_P(UnusualTypes, FourMebibytesStayOffTheStack) {
    on_a_small_stack([] {
        weft::Schema with;
        with.component<Tiles>("tiles");
        with.component<Sealed>("sealed");
        with.resource<Atlas>("atlas");
        World saved;
        EXPECT_OK(weft::from_json(saved, with, R"({"weft_save": 1,
            "resources": {"atlas": {"maybe": {}, "many": [{}], "by_number": {"1": {}}}}})"));
        weft::Prefabs prefabs{with};
        EXPECT_OK(prefabs.parse(R"({"base": {"components": {"sealed": {}}}, "map": {"extends": "base"}})"));
        const auto tiles = std::make_unique<Tiles>();
        tiles->pages[31][30].kind = 5;
        const weft::Entity map = weft::instantiate(saved, prefabs.get("map"), *tiles).value().root();

        World loaded;
        EXPECT_OK(transfer(GetParam(), saved, with, loaded, with));
        EXPECT_EQ(weft::hash(loaded, with), weft::hash(saved, with));
        loaded.get<Tiles>(map).pages[31][30].kind = 6;
        EXPECT_EQ(differences(saved, loaded, with), "0v1 tiles.pages[31][30].kind: 5 vs 6\n");

        weft::Schema later;
        later.component<Sealed>("tiles").version(2).migrate<Tiles>(1, seal);
        later.drop("sealed");
        later.drop("atlas");
        World migrated;
        EXPECT_OK(transfer(GetParam(), saved, with, migrated, later));
        EXPECT_EQ(migrated.get<Sealed>(map).tiles.pages[31][30].kind, 5);

        const std::unique_ptr<weft::Result<Tiles>> defined{new auto(weft::parse_definitions<Tiles>("{}"))};
        EXPECT_OK(*defined);
    });
}

#endif

}  // namespace
}  // namespace game
