// Part of every GoogleTest program. Tests write their scratch files to the working folder, so a program that
// is started outside the build tree moves into it.

#include <filesystem>

#include <gtest/gtest.h>

namespace support {
namespace {

class WorkingFolder final : public testing::Environment {
    void SetUp() override {
        // Each folder of the build tree has this file. The one that CTest chose may hold the test's data.
        if (!std::filesystem::exists("CTestTestfile.cmake")) std::filesystem::current_path(WEFT_BUILD_FOLDER);
    }
};

[[maybe_unused]] const testing::Environment* const working_folder =
    testing::AddGlobalTestEnvironment(new WorkingFolder);

}  // namespace
}  // namespace support
