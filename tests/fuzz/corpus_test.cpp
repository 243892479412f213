// Replays what the fuzzers have found, without libFuzzer.

#include <filesystem>

#include <gtest/gtest.h>

#include <weft/save/io/private/files.hpp>

#include "target.hpp"

namespace fuzz {
namespace {

void replay_corpus(const Target& target, const char* name) {
    for (const std::string& seed : target.seeds()) EXPECT_TRUE(target.run(seed));
    int accepted = 0;
    int refused = 0;
    for (const auto& file : std::filesystem::directory_iterator{std::filesystem::path{WEFT_CORPUS} / name}) {
        const std::string input = weft::detail::saving::read_file(file.path(), {}).value();
        EXPECT_NO_THROW(++(target.run(input) ? accepted : refused)) << file.path();
    }
    // A change to a target's game could leave every file refused at its first name.
    EXPECT_GT(accepted, 0);
    EXPECT_GT(refused, 0);
}

TEST(Corpus, OfJsonSavesBreaksNoPromise) {
    replay_corpus(json, "json");
}

TEST(Corpus, OfBinarySavesBreaksNoPromise) {
    replay_corpus(binary, "binary");
}

TEST(Corpus, OfParcelsBreaksNoPromise) {
    replay_corpus(parcel, "parcel");
}

TEST(Corpus, OfPackedEntitiesBreaksNoPromise) {
    replay_corpus(packed, "packed");
}

TEST(Corpus, OfPrefabsAndDefinitionsBreaksNoPromise) {
    replay_corpus(prefab, "prefab");
}

TEST(Corpus, OfEncodedValuesBreaksNoPromise) {
    replay_corpus(value, "value");
}

#ifdef WEFT_TEST_WITH_NET
TEST(Corpus, OfPacketsBreaksNoPromise) {
    replay_corpus(packet, "packet");
}

TEST(Corpus, OfSessionsBreaksNoPromise) {
    replay_corpus(session, "session");
}
#endif

#ifdef ARENA_SOURCE_DATA
TEST(Corpus, OfRecordingsBreaksNoPromise) {
    replay_corpus(recording, "recording");
}
#endif

}  // namespace
}  // namespace fuzz
