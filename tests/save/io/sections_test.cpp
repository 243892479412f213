// The sections of format 2, and what this release does with those of a later one.

#include <support/sealed.hpp>
#include <weft/save/binary/private/sections.hpp>

#include <save/game.hpp>

namespace game::sections_test {
namespace {

namespace saving = weft::detail::saving;
using saving::Section;
using Sections = std::vector<Section>;

Sections sections_of(saving::Bytes save) {
    saving::ByteReader in{save.first(save.size() - saving::checksum_size).subspan(saving::header_size)};
    Sections all;
    while (!in.rest().empty()) all.push_back(saving::read_section(in));
    return all;
}

class SaveSections : public testing::Test {
protected:
    weft::Result<> load(const Sections& all, const weft::LoadOptions& options = {}) {
        std::vector<std::byte> bytes;
        saving::ByteWriter out{bytes};
        out.raw(saving::bytes_of(frozen).first(saving::header_size));
        for (const Section& section : all) {
            out.text(section.name);
            out.number(section.required ? 1 : 0, 1);
            out.number(section.content.size(), 8);
            out.raw(section.content);
        }
        out.number(0, saving::checksum_size);
        const std::string save = support::sealed(std::string{saving::text_of(bytes)});
        return weft::from_binary(world, schema(), saving::bytes_of(save), options);
    }

    [[nodiscard]] Sections with(std::size_t position, const Section& added) const {
        Sections all = sections;
        all.insert(all.begin() + static_cast<std::ptrdiff_t>(position), added);
        return all;
    }

    std::string frozen = contents("format-2/world.weft");
    Sections sections = sections_of(saving::bytes_of(frozen));
    weft::World world;
    std::vector<std::string> unknown;
};

TEST_F(SaveSections, AnUnknownOptionalOneIsSkippedWhereverItStands) {
    ASSERT_EQ(sections.size(), 10U);
    for (std::size_t position = 0; position <= sections.size(); ++position) {
        world.clear();
        EXPECT_OK(load(with(position, {"notes", false, saving::bytes_of("\xFF anything")})));
        EXPECT_EQ(saving::text_of(weft::to_binary(world, schema())), frozen);
    }
}

TEST_F(SaveSections, ASkippedOneIsReportedToThoseWhoAsk) {
    for (const char* path : {"format-2/optional.json", "format-2/optional.weft"}) {
        unknown.clear();
        EXPECT_OK(weft::load_file(world, schema(), path, {.unknown = &unknown}));
        ASSERT_EQ(unknown.size(), 1U);
        EXPECT_TRUE(support::mentions(unknown[0], "\"example.notes\" is not a known section"));
    }
}

TEST_F(SaveSections, AnUnknownRequiredOneIsRefusedByNameEvenIfUnknownNamesAreAllowed) {
    const weft::Entity kept = world.spawn();
    for (const char* path : {"format-2/required.json", "format-2/required.weft"}) {
        EXPECT_REFUSED("requires the section \"example.weather\"...newer version",
                       weft::load_file(world, schema(), path, {.unknown = &unknown}));
    }
    EXPECT_TRUE(world.alive(kept) && world.size() == 1 && unknown.empty());
}

TEST_F(SaveSections, AnUnknownRequiredOneIsNamedThoughItHasChangedWhatTheOthersHold) {
    sections[0].content = saving::bytes_of("a later release's types");
    EXPECT_REFUSED("its types are malformed", load(sections));
    EXPECT_REFUSED("requires the section \"forms\"", load(with(sections.size(), {"forms", true, {}})));
    EXPECT_REFUSED("requires the section \"forms\"",
                   weft::from_json(world, schema(), R"({"weft_save": 2, "entities": 7, "forms": 1,
                                                       "optional": ["forms"], "required": ["forms"]})"));
}

TEST_F(SaveSections, ThoseThatWouldHoldNothingAreLeftOut) {
    const std::vector<std::byte> save = weft::to_binary(world, schema());
    for (const Section& section : sections_of(save))
        EXPECT_TRUE(section.name == "time" || section.name == "tables") << section.name;
    EXPECT_OK(load(sections_of(save)));
    EXPECT_EQ(weft::to_json(world, schema()).find("links"), std::string::npos);
}

TEST_F(SaveSections, KnownOnesHaveOneSpelling) {
    const auto changed = [&](auto change) {
        Sections all = sections;
        change(all);
        return load(all);
    };
    const char* malformed = "its sections are malformed";
    EXPECT_REFUSED(malformed, load(with(9, sections[9])));
    EXPECT_REFUSED(malformed, load(with(0, {"", false, {}})));
    EXPECT_REFUSED(malformed, changed([](Sections& all) { std::swap(all[7], all[8]); }));
    EXPECT_REFUSED(malformed, changed([](Sections& all) { all.erase(all.begin() + 1); }));
    EXPECT_REFUSED(malformed, changed([](Sections& all) { all[5].required = false; }));
    EXPECT_REFUSED(malformed, changed([](Sections& all) { all[5].content = saving::bytes_of({"\0", 1}); }));
    const std::string longer = std::string{saving::text_of(sections[5].content)} + "x";
    EXPECT_REFUSED("its links are malformed",
                   changed([&](Sections& all) { all[5].content = saving::bytes_of(longer); }));
}

TEST_F(SaveSections, AFloodOfOptionalOnesCountsAgainstTheLimitOnMemory) {
    const weft::LoadOptions frugal{.limits = {.max_memory = 100'000}};
    EXPECT_OK(load(sections, frugal));
    sections.resize(10'000, {"x", false, {}});
    EXPECT_REFUSED("max_memory", load(sections, frugal));
}

TEST_F(SaveSections, AJsonKeyWithoutAMarkIsTakenForASlip) {
    const char* text = R"({"weft_save": 2, "entitys": []})";
    EXPECT_REFUSED("Did you mean \"entities\"?", weft::from_json(world, schema(), text));
    EXPECT_OK(weft::from_json(world, schema(), text, {.unknown = &unknown}));
    EXPECT_EQ(unknown.size(), 1U);
    EXPECT_REFUSED("at required", weft::from_json(world, schema(), R"({"weft_save": 2, "required": 1})"));
}

}  // namespace
}  // namespace game::sections_test
