# Tests and examples. Like the functions in WeftTargets.cmake, these skip what lacks a dependency.
include(GoogleTest)

# weft_group(<group> <target>...) makes the target weft_<group>_tests build the targets too, so that a run
# of the tests with one label need not build the rest.
function(weft_group group)
    if(NOT TARGET weft_${group}_tests)
        add_custom_target(weft_${group}_tests)
    endif()
    add_dependencies(weft_${group}_tests ${ARGN})
endfunction()

# Lets `target` share one precompiled header with the other programs of its kind.
function(_weft_share_header target kind)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "HEADERS;DEPENDS;OPTIONS")
    if(NOT WEFT_PRECOMPILE_HEADERS)
        return()
    endif()
    set(owner weft_${kind}_header)
    if(NOT TARGET ${owner})
        file(CONFIGURE OUTPUT "${weft_BINARY_DIR}/${owner}.cpp" CONTENT "int main() {}\n")
        weft_add_program(${owner} SOURCES "${weft_BINARY_DIR}/${owner}.cpp" DEPENDS ${arg_DEPENDS})
        target_compile_options(${owner} PRIVATE ${arg_OPTIONS})
        target_precompile_headers(${owner} PRIVATE ${arg_HEADERS})
        set_target_properties(${owner} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${weft_BINARY_DIR}/CMakeFiles")
    endif()
    target_precompile_headers(${target} REUSE_FROM ${owner})
    # A target with flags of its own falls back on the plain header.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-error=invalid-pch>)
endfunction()

# Makes the program move to the build folder if it is started elsewhere, so that it leaves no files there.
function(_weft_work_in_build_folder target)
    if(NOT TARGET weft_working_folder)
        add_library(weft_working_folder OBJECT EXCLUDE_FROM_ALL "${weft_SOURCE_DIR}/tests/support/working_folder.cpp")
        weft_set_own_flags(weft_working_folder)
        target_compile_definitions(weft_working_folder PRIVATE "WEFT_BUILD_FOLDER=\"${weft_BINARY_DIR}\"")
        target_link_libraries(weft_working_folder PRIVATE GTest::gmock)
    endif()
    target_link_libraries(${target} PRIVATE weft_working_folder)
endfunction()

# weft_add_test(<name> [UNITY] SOURCES <file>... [DEPENDS <target>...] [LABELS <label>...])
#
# Defines a GoogleTest program with GoogleMock and a main(), and gives CTest each of its tests. It may
# include from tests/, and runs in its source folder's twin in the build tree. The label `threads` puts
# its tests in the ThreadSanitizer run, and `optimised` keeps it optimised when WEFT_OPTIMISE_TESTS is off.
# UNITY says that the sources have no clashing names, and lets weft_join_sources compile them as one.
function(weft_add_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "UNITY" "" "SOURCES;DEPENDS;LABELS")
    if(NOT WEFT_BUILD_TESTS OR NOT WEFT_EXCEPTIONS)
        return()
    endif()
    weft_add_program(${name} SOURCES ${arg_SOURCES} DEPENDS ${arg_DEPENDS} GTest::gmock_main)
    if(NOT TARGET ${name})
        return()
    endif()
    target_include_directories(${name} PRIVATE "${weft_SOURCE_DIR}/tests")
    _weft_work_in_build_folder(${name})
    set(shared HEADERS <gmock/gmock.h> <gtest/gtest.h> <weft/weft.hpp> DEPENDS GTest::gmock)
    if(WEFT_OPTIMISE_TESTS)
        _weft_share_header(${name} test ${shared})
    elseif(NOT "optimised" IN_LIST arg_LABELS)
        set(unoptimised $<IF:$<BOOL:${MSVC}>,/Od,-O0>)
        target_compile_options(${name} PRIVATE ${unoptimised})
        _weft_share_header(${name} test ${shared} OPTIONS ${unoptimised})
    endif()
    if(arg_UNITY)
        weft_join_sources(${name})
    endif()
    foreach(label IN ITEMS unit ${arg_LABELS})
        weft_group(${label} ${name})
    endforeach()
    # gtest_discover_tests cannot pass a list on. `ctest -L` matches any part of the joined label.
    string(JOIN "+" labels unit ${arg_LABELS})
    if(WEFT_TEST_WHOLE_PROGRAMS)
        add_test(NAME ${name} COMMAND ${name})
        set_tests_properties(${name} PROPERTIES LABELS ${labels} TIMEOUT 1500)
    else()
        gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                             PROPERTIES LABELS ${labels} TIMEOUT 300)
    endif()
endfunction()

# weft_add_display_test(<name> SCREEN <width>x<height> [PYTHON] COMMAND <word>...
#                       [PROPERTIES <name> <value>...] [ENVIRONMENT <name>=<value>...])
#
# Runs the command, or with PYTHON the script, on an X server of its own, with xdotool's path as one more argument.
# The screen's pixels are in the XWD file <name>/Xvfb_screen0, under the folder that the test runs in.
function(weft_add_display_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "PYTHON" "SCREEN" "COMMAND;PROPERTIES;ENVIRONMENT")
    find_program(WEFT_XVFB_RUN xvfb-run)
    find_program(WEFT_XDOTOOL xdotool)
    set(missing "")
    if(NOT WEFT_XVFB_RUN OR NOT WEFT_XDOTOOL)
        list(APPEND missing "xvfb-run and xdotool")
    endif()
    if(arg_PYTHON)
        find_package(Python3 3.10 QUIET COMPONENTS Interpreter)
        list(PREPEND arg_COMMAND "${Python3_EXECUTABLE}")
        if(NOT Python3_FOUND)
            list(APPEND missing "Python 3.10")
        endif()
    endif()
    _weft_return_if_missing(${name})
    file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/${name}")
    # Without -noreset the server starts afresh whenever its last client leaves, and drops one that is connecting.
    add_test(NAME ${name}
             COMMAND "${WEFT_XVFB_RUN}" --auto-servernum "--server-args=-screen 0 ${arg_SCREEN}x24 -noreset -fbdir ${name}"
                     ${arg_COMMAND} "${WEFT_XDOTOOL}")
    set_tests_properties(${name} PROPERTIES TIMEOUT 300 ${arg_PROPERTIES})
    set_property(TEST ${name} PROPERTY ENVIRONMENT SDL_VIDEODRIVER=x11 ${arg_ENVIRONMENT})
endfunction()

# weft_add_example(<name> [SOURCES <file>...] [DEPENDS <target>...] [ARGS <argument>...] [EXPECTED <file>])
#
# Defines the program example-<name>, from <name>.cpp unless SOURCES are given. CTest runs it in its source
# folder and compares what it prints with EXPECTED, by default <name>.expected.
function(weft_add_example name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "EXPECTED" "SOURCES;DEPENDS;ARGS")
    if(NOT arg_SOURCES)
        set(arg_SOURCES ${name}.cpp)
    endif()
    if(NOT arg_EXPECTED)
        set(arg_EXPECTED ${name}.expected)
    endif()
    set(target example-${name})
    weft_add_program(${target} SOURCES ${arg_SOURCES} DEPENDS ${arg_DEPENDS})
    if(NOT TARGET ${target})
        return()
    endif()
    _weft_share_header(${target} example HEADERS <cstdio> <iostream> <string> <weft/weft.hpp>)
    if(WEFT_BUILD_TESTS)
        set(command ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:${target}> ${arg_ARGS})
        add_test(NAME Example.${name} WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
                 COMMAND ${CMAKE_COMMAND} "-DRUN=${command}" "-DEXPECTED=${arg_EXPECTED}"
                         -P "${weft_SOURCE_DIR}/cmake/CompareOutput.cmake")
        set_tests_properties(Example.${name} PROPERTIES LABELS example TIMEOUT 300)
    endif()
endfunction()
