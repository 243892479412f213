#include <chrono>
#include <map>
#include <stdexcept>
#include <string>

#include <gtest/gtest.h>
#include <rapidjson/reader.h>

#include <support/errors.hpp>
#include <support/journal.hpp>
#include <weft/weft.hpp>

namespace {

namespace stage = weft::stage;
using support::mentions;

struct Position {
    float x = 0;
};
struct Hit {};

void idle() {}
void move(Position&) {}
void look(const Position&) {}
void spawn(weft::Commands& commands) {
    commands.spawn(Position{});
}

void take_a_millisecond() {
    const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds{1};
    while (std::chrono::steady_clock::now() <= end) continue;
}

std::size_t count_arrows(const std::string& graph) {
    std::size_t count = 0;
    for (std::size_t at = 0; (at = graph.find(" -> ", at + 1)) != std::string::npos;) ++count;
    return count;
}

/// An event's values as text, by key.
using TraceEvent = std::map<std::string, std::string>;

/// Collects the objects in "traceEvents". The document class of RapidJSON 1.1 does not compile with clang 19.
struct TraceReader : rapidjson::BaseReaderHandler<rapidjson::UTF8<>, TraceReader> {
    // NOLINTBEGIN(readability-identifier-naming)
    bool StartObject() {
        if (++depth == 2 && section == "traceEvents") events.emplace_back();
        return true;
    }
    bool EndObject(std::size_t /*size*/) { return --depth >= 0; }
    bool Key(const char* text, std::size_t size, bool /*copy*/) {
        (depth == 1 ? section : key).assign(text, size);
        return true;
    }
    bool String(const char* text, std::size_t size, bool /*copy*/) {
        if (depth == 2 && section == "traceEvents") events.back()[key].assign(text, size);
        return true;
    }
    bool Double(double number) {
        const std::string digits = std::to_string(number);
        return String(digits.data(), digits.size(), true);
    }
    bool Uint(unsigned number) { return Double(number); }
    // NOLINTEND(readability-identifier-naming)

    std::vector<TraceEvent> events;
    int depth = 0;
    std::string section;
    std::string key;
};

struct Profiling : testing::Test, support::Journal, weft::Profiler {
    void begin(const weft::Work& work) override {
        note(std::string{work.stage} + ':' + std::string{work.name} +
             (work.kind == weft::Work::commands ? "[" : "("));
    }
    void end(const weft::Work& work) override { note(work.kind == weft::Work::commands ? "]" : ")"); }

    /// Runs a frame, and returns the events of the trace.
    std::vector<TraceEvent> traced_frame() {
        schedule.set_profiler(&trace);
        schedule.run(world, 0);
        // In place, since the buffer that RapidJSON 1.1 would use instead offsets a null pointer.
        std::string text = trace.to_json();
        rapidjson::InsituStringStream stream{text.data()};
        TraceReader reader;
        constexpr unsigned flags = rapidjson::kParseValidateEncodingFlag | rapidjson::kParseInsituFlag;
        EXPECT_FALSE(rapidjson::Reader{}.Parse<flags>(stream, reader).IsError()) << trace.to_json();
        return reader.events;
    }

    weft::World world;
    weft::ChromeTrace trace{40};
    weft::Schedule schedule;
};

TEST_F(Profiling, SystemsAreListedInRunningOrderAndTimedOnRequest) {
    schedule.add<take_a_millisecond>(stage::update);
    schedule.add<idle>(stage::update).priority(1).disable();
    schedule.add(stage::input,
                 [](weft::Commands& commands) { commands.call([](weft::World&) { take_a_millisecond(); }); });
    schedule.run(world, 0);
    schedule.measure();
    schedule.run(world, 0);
    schedule.run(world, 0);
    schedule.measure(false);
    schedule.run(world, 0);
    for (const weft::SystemInfo& system : schedule.systems()) {
        note(system.name + ':', system.runs);
        EXPECT_EQ(system.enabled, system.handle.enabled());
        if (!system.enabled) continue;
        EXPECT_GE(system.seconds, 0.00099);
        EXPECT_GE(system.total_seconds - system.seconds, 0.00099);
    }
    EXPECT_EQ(take(), "input#0:2 idle:0 take_a_millisecond:2");
}

TEST_F(Profiling, AProfilerHearsOfEachSystemThatRunsAndOfItsCommands) {
    schedule.add<spawn>(stage::input);
    schedule.add<idle>(stage::input).run_if([] { return false; });
    schedule.add(stage::update, [] { throw std::out_of_range{"thrown"}; });
    EXPECT_EQ(schedule.set_profiler(this), nullptr);
    EXPECT_THROW(schedule.run(world, 0), std::out_of_range);
    EXPECT_EQ(take(), "input:spawn( ) input:spawn[ ] update:update#0( )");
    EXPECT_EQ(schedule.set_profiler(nullptr), this);
    schedule.run_stage(world, stage::input);
    EXPECT_EQ(take(), "");
}

TEST_F(Profiling, ATraceIsJsonWithACompleteEventPerPieceOfWork) {
    EXPECT_TRUE(traced_frame().empty());
    schedule.add<take_a_millisecond>(stage::input);
    schedule.add<spawn>(stage::update);
    double ended = 0;
    for (const TraceEvent& event : traced_frame()) {
        note(event.at("cat") + ':' + event.at("name"));
        EXPECT_EQ(event.at("ph"), "X");
        EXPECT_GE(std::stod(event.at("ts")) + 0.001, ended);
        ended = std::stod(event.at("ts")) + std::stod(event.at("dur"));
        EXPECT_GE(ended, 1000) << "times are in microseconds";
    }
    EXPECT_EQ(take(), "input:take_a_millisecond update:spawn update:spawn (commands)");
}

TEST_F(Profiling, ATraceKeepsAnyNameAsTextAndOutlivesTheSchedule) {
    using namespace std::string_literals;
    const std::string odd = "\"},{\\ %s\n\t\0\x1F é 🚀"s;
    schedule.add<idle>(weft::Stage::after(stage::update, odd)).name(odd);
    schedule.add<idle>(stage::render).name("cut \xE2\x82 surrogate \xED\xA0\x80");
    traced_frame();
    schedule = {};
    const std::vector<TraceEvent> events = traced_frame();
    EXPECT_EQ(events.at(0).at("name"), odd);
    EXPECT_EQ(events.at(0).at("cat"), odd);
    EXPECT_EQ(events.at(1).at("name"), "cut \uFFFD\uFFFD surrogate \uFFFD\uFFFD\uFFFD");
}

TEST_F(Profiling, AFullTraceCountsWhatItDrops) {
    for (int i = 0; i < 50; ++i) schedule.add<idle>(stage::update);
    EXPECT_EQ(traced_frame().size(), 40U);
    EXPECT_EQ(trace.dropped(), 10U);
    trace.clear();
    schedule.disable("idle");
    EXPECT_TRUE(traced_frame().empty());
    EXPECT_EQ(trace.dropped(), 0U);
}

TEST_F(Profiling, TheGraphSaysWhyOneSystemWaitsForAnother) {
    schedule.add<move>(stage::update);
    schedule.add<look>(stage::update);
    schedule.add<look>(stage::update);
    schedule.add(stage::update, [](weft::EventWriter<Hit>) {}).after("look");
    schedule.add(stage::update, [](weft::EventReader<Hit>) {});
    schedule.add<idle>(stage::update).sync_before();
    schedule.add(stage::update, [](weft::World&) {});
    const std::string graph = schedule.to_graphviz();
    for (const char* arrow :
         {"s0 -> s1 [label=...Position: written, then read\"", "s0 -> s2",
          "s2 -> s3 [label=\" before() or after()", "s3 -> s4 [label=\" events ...Hit: sent, then read",
          "s4 -> s5 [label=\" commands apply", "s5 -> s6 [label=\" takes the whole World"})
        EXPECT_TRUE(mentions(graph, arrow));
    EXPECT_EQ(count_arrows(graph), 7U) << "none between the readers, and none that others imply:\n" << graph;
}

TEST_F(Profiling, TheGraphKeepsAnyNameAsText) {
    schedule.add<idle>(stage::update).name("a\"]; \\N &lt;\nb\\");
    EXPECT_TRUE(mentions(schedule.to_graphviz(), R"([label="a\"]; \\N &amp;lt;\nb\\"];)"));
}

}  // namespace
