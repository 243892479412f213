weft_add_test(replay-test SOURCES floats.cpp DEPENDS weft::save weft_validator LABELS threads)
if(NOT TARGET replay-test)
    return()
endif()

# All but the float systems, compiled once for the programs below.
add_library(weft_replay OBJECT game.cpp relations.cpp replay_test.cpp)
weft_set_own_flags(weft_replay)
target_link_libraries(weft_replay PUBLIC weft::save weft_validator GTest::gmock)
if(NOT WEFT_OPTIMISE_TESTS AND NOT MSVC)
    target_compile_options(weft_replay PRIVATE -O0)
endif()
target_link_libraries(replay-test PRIVATE weft_replay)

# The same tests, with the float systems compiled as a game might: without Weft's own flags, so that they fuse.
include(CheckCXXCompilerFlag)
check_cxx_compiler_flag(-march=native WEFT_HAS_MARCH_NATIVE)
if(MSVC OR CMAKE_CROSSCOMPILING OR NOT WEFT_HAS_MARCH_NATIVE)
    return()
endif()
foreach(name IN ITEMS native fast-math)
    add_executable(replay-${name}-test floats.cpp)
    target_compile_options(replay-${name}-test PRIVATE -O3 -march=native -ffp-contract=fast)
    target_link_libraries(replay-${name}-test PRIVATE weft_replay)
    # The other tests compare no two ways of running a game.
    add_test(NAME Replay.${name} COMMAND replay-${name}-test --gtest_filter=Threads/*)
    set_tests_properties(Replay.${name} PROPERTIES TIMEOUT 300)
endforeach()
target_compile_options(replay-fast-math-test PRIVATE -ffast-math)
