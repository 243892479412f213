// Files that ask for too much. Each is read with little memory to spare, and most would take far more.

#include <fstream>

#ifdef __linux__
#include <sys/mman.h>
#endif

#include <support/memory_cap.hpp>
#include <support/sealed.hpp>

#include <save/game.hpp>

namespace game {
namespace {

using weft::LoadLimits;
using weft::detail::join;
using namespace std::string_literals;

constexpr std::size_t mebibyte = std::size_t{1} << 20U;
constexpr std::size_t spare = 16 * mebibyte;
constexpr LoadLimits frugal{.max_memory = 2 * mebibyte};

struct Slab {
    std::optional<std::array<std::uint64_t, 8192>> words;
};
WEFT_FIELDS(Slab, words);

struct Wall {
    std::vector<Slab> slabs;
};
WEFT_FIELDS(Wall, slabs);

std::string repeated(std::string_view text, std::size_t times) {
    std::string all{times != 0 ? text : ""};
    while (all.size() < text.size() * times) all.append(all, 0, text.size() * times - all.size());
    return all;
}

/// Copies of the pattern, with a rising number for each `#`.
std::string numbered(std::string_view pattern, std::size_t times) {
    std::string all;
    for (std::size_t number = 0; number < times; ++number) {
        const std::string digits = std::to_string(number);
        for (const char& letter : pattern) all += letter == '#' ? digits : std::string_view{&letter, 1};
    }
    return all;
}

std::string count(std::uint64_t number) {
    std::vector<std::byte> bytes;
    weft::detail::saving::ByteWriter{bytes}.count(number);
    return std::string{weft::detail::saving::text_of(bytes)};
}

std::string block(std::string_view bytes) {
    return join({count(bytes.size()), bytes});
}

/// The lists of a binary save, as docs/save-formats.md has them.
struct Binary {
    std::string types = count(0);
    std::string tables = count(0);
    std::string resources = count(0);
    std::string systems = count(0);

    [[nodiscard]] std::string bytes() const {
        const std::string time = std::string(50, '\0').append("\1\0\0\0\0\0\0\0"s);
        return support::sealed(join({"\x89WEFT\r\n\x1A\1\0\0\0--size--"s, types, time, "\0\0"s, tables,
                                     "\0\0\0"s, resources, "\0"s, systems, "checksum"}));
    }
};

/// A save of one resource, called "wall".
Binary with_wall(std::string_view layout, std::string_view value) {
    return {.types = join({"\1\1", block("wall"), "\1", layout}), .resources = join({"\1\0"s, block(value)})};
}

class Limits : public testing::Test {
protected:
    Limits() { with.resource<Wall>("wall"); }

    weft::Result<> load(const Binary& save, const LoadLimits& limits = {}) {
        const std::string bytes = save.bytes();
        const support::MemoryCap cap{spare};
        return weft::from_binary(world, with, std::as_bytes(std::span{bytes}), {.limits = limits});
    }

    weft::Result<> load(std::string_view members, const LoadLimits& limits = {}) {
        const std::string text = join({R"({"weft_save": 1, )", members, "}"});
        const support::MemoryCap cap{spare};
        return weft::from_json(world, with, text, {.limits = limits});
    }

    weft::Result<> parse_prefabs(std::string_view text, const LoadLimits& limits = {}) {
        const support::MemoryCap cap{spare};
        return weft::Prefabs{with}.parse(text, {.limits = limits});
    }

    weft::Schema with = schema();
    weft::World world;
};

TEST_F(Limits, TheCapStopsALoadThatIsAllowedTooMuch) {
    if (!support::MemoryCap{spare}.holds()) GTEST_SKIP() << "Memory cannot be capped here.";
    EXPECT_THROW(static_cast<void>(load(R"("slots": 16000000)", {.max_unlisted_slots = 16'000'000})),
                 std::bad_alloc);
}

#ifdef __linux__

TEST_F(Limits, OversizedFileIsNotRead) {
    const Folder folder;
    const std::filesystem::path path = folder.path / "hollow";
    std::ofstream{path} << "{}";
    std::filesystem::resize_file(path, LoadLimits{}.max_bytes + 1);
    const support::MemoryCap cap{spare};
    EXPECT_REFUSED("max_bytes", weft::load_file(world, with, path));
    EXPECT_REFUSED("max_bytes", weft::load_as_prefab(with, path));
    EXPECT_REFUSED("max_bytes", weft::Prefabs{with}.load(path));
    EXPECT_REFUSED("max_bytes", weft::load_definitions<Wall>(path));
    EXPECT_REFUSED("max_bytes",
                   weft::load_file(world, with, "/dev/zero", {.limits = {.max_bytes = mebibyte}}));
}

TEST_F(Limits, JsonEndsAtFourGibibytesWhateverTheOptionsSay) {
    const std::size_t size = 4096 * mebibyte;
    void* pages =
        mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED) GTEST_SKIP() << "There is not enough address space.";
    const weft::detail::Finally unmap{[&] { munmap(pages, size); }};
    std::string_view{"{  }"}.copy(static_cast<char*>(pages), 4);
    const support::MemoryCap cap{spare};
    EXPECT_REFUSED("at most 4 GiB", weft::from_json(world, with, {static_cast<char*>(pages), size},
                                                    {.limits = {.max_bytes = size}}));
}

#endif

TEST_F(Limits, AFewBytesCannotAskForMillionsOfSlots) {
    for (const char* members : {R"("slots": 16000000)", R"("entities": [{"id": "16000000v1"}])",
                                R"("free": ["16000000v1"])", R"("retired": [16000000])"}) {
        EXPECT_REFUSED("max_unlisted_slots", load(members)) << members;
    }
    EXPECT_REFUSED("max_entities", load(R"("slots": 16777217)"));
    EXPECT_REFUSED("max_entities", load(R"("entities": [{"id": "4294967295v1"}, {}])"));
    EXPECT_REFUSED("max_unlisted_slots", load(R"("entities": [{"id": "4v1"}])", {.max_unlisted_slots = 3}));
    EXPECT_OK(load(R"("entities": [{"id": "3v1"}])", {.max_unlisted_slots = 3}));
    EXPECT_REFUSED(
        "max_entities",
        load(Binary{.tables = join({"\1", block(repeated("12345678", 100)), "\0"s})}, {.max_entities = 99}));
}

TEST_F(Limits, AByteCannotStandForValuesOfAnySize) {
    // Each slab is 64 KiB, so these come to more than the default of 2 GiB.
    constexpr std::size_t slabs = 33'000;
    EXPECT_REFUSED("max_memory",
                   load(join({R"("resources": {"wall": {"slabs": [)", repeated("{},", slabs), "]}}"})));
    const std::string layout = join(
        {"\6\6\1", block("slabs"), "\1\x08\2\6\1", block("words"), "\3\x09\4\7", count(8192), "\5\2\x08\0"s});
    EXPECT_OK(load(with_wall(layout, "\1\0"s)));
    EXPECT_REFUSED("max_memory", load(with_wall(layout, block(std::string(slabs, '\0')))));
    EXPECT_REFUSED("malformed", load(with_wall(layout, count(1ULL << 60U))));
}

/// Counts how many have been made.
struct Brick {
    Brick() { ++made; }
    static inline std::size_t made = 0;
    std::optional<std::array<char, 4096>> clay;
};
WEFT_FIELDS(Brick, clay);

struct Pile {
    std::optional<std::vector<Brick>> loose;
    std::map<std::array<int, 1>, std::vector<Brick>> stacks;
    std::map<int, Brick> numbered;
};
WEFT_FIELDS(Pile, loose, stacks, numbered);

/// Each file has 1,000 bricks, in many small values. The limit has room for 500.
class Bricks : public Limits {
protected:
    Bricks() {
        with.component<Brick>("brick");
        with.component<Pile>("pile");
        with.event<Brick>("brick");
        with.local<Brick>("brick");
        later.component<Position>("pile").version(2).migrate<Pile>(1, [](const Pile&) { return Position{}; });
        later.component<Brick>("position").version(2).migrate<Position>(1, [](Position) { return Brick{}; });
    }

    template <class Read>
    static void expect_refused_at_once(Read read) {
        Brick::made = 0;
        EXPECT_REFUSED("max_memory", read(weft::LoadOptions{.limits = frugal}));
        EXPECT_EQ(Brick::made, 0U);
        EXPECT_OK(read(weft::LoadOptions{.limits = {.max_memory = 6 * mebibyte}}));
    }

    void expect_both_formats_refused_at_once(const std::string& members, const weft::Schema& loaded_with) {
        SCOPED_TRACE(members.substr(0, 80));
        ASSERT_TRUE(weft::from_json(world, with, join({R"({"weft_save": 1, )", members, "}"})));
        for (const bool json : {true, false}) {
            weft::World to;
            expect_refused_at_once(
                [&](const auto& options) { return transfer(json, world, with, to, loaded_with, options); });
        }
    }

    static std::string entities(std::string_view components, std::size_t times) {
        return join(
            {R"("entities": [)", repeated(join({R"({"components": {)", components, "}},"}), times), "]"});
    }

    weft::Schema later;
};

TEST_F(Bricks, ASaveThatIsPastMaxMemoryIsRefusedBeforeAnyValueIsMade) {
    for (const std::string& members : {
             entities(R"("brick": {})", 1000),
             entities(R"("pile": {"loose": [{}, {}]})", 500),
             entities(R"("pile": {"stacks": [[[1], [{}, {}]]]})", 500),
             entities(R"("pile": {"numbered": {"1": {}, "2": {}}})", 500),
             join({entities(R"("brick": {})", 400), R"(, "events": {"brick": [)", repeated("{},", 400),
                   R"(]}, "systems": [{"name": "a", "locals": [)",
                   numbered(R"({"type": "brick", "ordinal": #, "value": {}},)", 200), "]}]"}),
         }) {
        expect_both_formats_refused_at_once(members, with);
    }
}

TEST_F(Bricks, SoIsOneWhoseOldVersionsAreLarge) {
    expect_both_formats_refused_at_once(entities(R"("pile": {"loose": [{}, {}]})", 500), later);
}

TEST_F(Bricks, SoIsOneWhoseValuesGrowInAMigration) {
    expect_both_formats_refused_at_once(entities(R"("position": {})", 1000), later);
}

TEST_F(Bricks, SoArePrefabsAndDefinitions) {
    for (const std::string& text : {
             join({"{", numbered(R"("#": {"components": {"brick": {}}},)", 1000), "}"}),
             join({R"({"base": {"components": {"pile": {"loose": [{}, {}]}}},)",
                   numbered(R"("#": {"extends": "base"},)", 499), "}"}),
         }) {
        expect_refused_at_once([&](const auto& options) { return weft::Prefabs{with}.parse(text, options); });
    }
    const std::string piles = join({"[", repeated(R"({"loose": [{}, {}]},)", 500), "]"});
    expect_refused_at_once(
        [&](const auto& options) { return weft::parse_definitions<std::vector<Pile>>(piles, options); });
}

TEST_F(Limits, WhatTheJsonParserHoldsCountsAsMemory) {
    const std::string lines(20 * mebibyte, '\n');
    EXPECT_REFUSED("line 20971521: this is not valid JSON", load(join({lines, "?"}), frugal));
    EXPECT_REFUSED("max_memory", load(join({"\"", std::string(20 * mebibyte, 'a'), "\": 1"}), frugal));
    EXPECT_OK(load(join({R"("slots": 0.)", std::string(20 * mebibyte, '0')}), frugal));
    EXPECT_REFUSED("max_memory", load(join({R"("entities": [)", repeated("0,", 200'000), "0]"}), frugal));
    const std::string wide = repeated("\x22\0"s, 20 * mebibyte);
    const support::MemoryCap cap{spare};
    EXPECT_REFUSED("max_memory", weft::parse_definitions<Wall>(wide, {.limits = frugal}));
}

TEST_F(Limits, SystemsAndTablesCountAsMemory) {
    const std::string systems = numbered(R"({"name": "#"},)", 20'000);
    EXPECT_REFUSED("max_memory", load(join({R"("systems": [)", systems, "]"}), frugal));
    const std::string tables = R"("tables": [["position", "bag"], ["position"], ["bag"], ["health"], []])";
    EXPECT_OK(load(tables, {.max_memory = 8000}));
    EXPECT_REFUSED("max_memory", load(tables, {.max_memory = 3000}));
    EXPECT_REFUSED("max_memory",
                   load(Binary{.tables = join({count(500'000), std::string(1'000'000, '\0')})}, frugal));
}

TEST_F(Limits, ASystemHasAtMost256ParametersOfOneType) {
    const auto with_locals = [](std::size_t locals) {
        return join({R"("systems": [{"name": "a", "locals": [)",
                     numbered(R"({"type": "count", "ordinal": #, "value": 0},)", locals), "]}]"});
    };
    EXPECT_OK(load(with_locals(256)));
    EXPECT_REFUSED("at systems[0].locals[256]: ...the highest is 255", load(with_locals(257)));
    EXPECT_REFUSED("the highest is 255",
                   load(R"("systems": [{"name": "a", "readers": [{"event": "hit", "ordinal": 256}]}])"));
    const Binary reader{.types = join({"\1\2", block("hit"), "\1\1\6\0"s}),
                        .systems = join({"\1", block("a"), "\0\0\1\0"s, count(256), std::string(8, '\0')})};
    EXPECT_REFUSED("the highest is 255", load(reader));
}

TEST_F(Limits, TheChangeCounterEndsAtTwoToThe43) {
    EXPECT_OK(load(R"("time": {"change_counter": 8796093022208})"));
    EXPECT_REFUSED("change counter", load(R"("time": {"change_counter": 8796093022209})"));
}

TEST_F(Limits, LayoutsAreBounded) {
    const auto of_forms = [](std::size_t forms) { return join({count(forms), repeated("\6\0"s, forms)}); };
    EXPECT_OK(load(with_wall(of_forms(4096), "\0"s)));
    EXPECT_REFUSED("types are malformed", load(with_wall(of_forms(4097), "\0"s)));

    const auto enumeration = [](std::size_t members) {
        std::string form = join({"\2\1", count(members)});
        for (std::size_t i = 0; i < members; ++i) form += join({block(std::to_string(i)), "\1"});
        return form;
    };
    EXPECT_OK(load(with_wall(join({"\2\6\0"s, enumeration(4096)}), "\0"s)));
    EXPECT_REFUSED("types are malformed", load(with_wall(join({"\2\6\0"s, enumeration(4097)}), "\0"s)));
    EXPECT_REFUSED("max_memory",
                   load(with_wall(join({count(300), repeated(enumeration(4096), 300)}), "\0"s), frugal));
}

TEST_F(Limits, NamesEndAt255Bytes) {
    const auto link_kind = [](std::size_t size) {
        return Binary{.types = join({"\1\4", block(std::string(size, 'a')), "\1"})};
    };
    EXPECT_REFUSED("not a known link", load(link_kind(255)));
    EXPECT_REFUSED("types are malformed", load(link_kind(256)));
    const auto child = [](std::size_t size) {
        return join({R"({"a": {"children": [{"name": ")", std::string(size, 'a'), R"("}]}})"});
    };
    EXPECT_OK(parse_prefabs(child(255)));
    EXPECT_REFUSED("1 to 255 bytes", parse_prefabs(child(256)));
}

TEST_F(Limits, NestingCannotOverflowTheStack) {
    EXPECT_REFUSED("max_depth", load(join({R"("entities": )", std::string(100'000, '[')})));
    EXPECT_REFUSED("max_depth", load(with_wall("\1\x08\0"s, std::string(100'000, '\1'))));
    EXPECT_REFUSED("max_depth", load(with_wall(join({"\1\6\1", block("itself"), "\0"s}), "\0"s)));
    EXPECT_REFUSED("max_depth", parse_prefabs(join({R"({"a": )", repeated(R"({"children": [)", 10'000)})));
    std::string chain = "{";
    for (int i = 0; i < 1000; ++i)
        chain += join({"\"", std::to_string(i), R"(": {"extends": ")", std::to_string(i + 1), "\"},"});
    EXPECT_REFUSED("max_depth", parse_prefabs(chain + "}"));
}

TEST_F(Limits, PrefabsThatDoubleAreStopped) {
    std::string text = R"({"0": {})";
    for (int i = 0; i < 60; ++i) {
        const std::string child = join({R"(": {"children": [)",
                                        numbered(join({R"({"name": "#)", std::string(250, 'a'),
                                                       R"(", "extends": ")", std::to_string(i), "\"},"}),
                                                 2),
                                        "]}"});
        text += join({",\"", std::to_string(i + 1), child});
    }
    text += '}';
    EXPECT_REFUSED("max_prefab_entities", parse_prefabs(text, {.max_prefab_entities = 2000}));
    EXPECT_REFUSED("max_memory", parse_prefabs(text, frugal));
}

TEST_F(Limits, InheritedValuesCountEvenIfTheirChildIsRemoved) {
    const std::string text =
        join({R"({"a": {"children": [{"name": "x", "components": {"weft.name": ")", std::string(50'000, 'a'),
              R"("}}]},)",
              numbered(R"("#": {"extends": "a", "children": [{"name": "x", "remove": true}]},)", 100), "}"});
    EXPECT_OK(parse_prefabs(text));
    EXPECT_REFUSED("max_memory", parse_prefabs(text, frugal));
}

}  // namespace
}  // namespace game
