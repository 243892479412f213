#pragma once

#include <filesystem>
#include <string>

#include <gtest/gtest.h>

namespace arena {

/// An empty folder that belongs to the running test, in the working directory.
inline std::filesystem::path fresh_folder() {
    const std::filesystem::path folder =
        std::filesystem::path{"scratch"} / testing::UnitTest::GetInstance()->current_test_info()->name();
    remove_all(folder);
    create_directories(folder);
    return folder;
}

}  // namespace arena
