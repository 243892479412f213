add_library(weft_validator STATIC EXCLUDE_FROM_ALL support/validator.cpp)
weft_set_own_flags(weft_validator)
target_include_directories(weft_validator PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(weft_validator PUBLIC weft::weft)

# The folders mirror src/weft. Each has a CMakeLists.txt that calls weft_add_test.
weft_add_folders(${WEFT_TEST_FOLDERS})
