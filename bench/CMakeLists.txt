# weft-bench is the harness plus every folder here whose CMakeLists.txt calls weft_add_scenario.
set(WEFT_BENCH_PEERS "EnTT;flecs;Box2D;cereal" CACHE STRING "The peers to measure, if they are installed")
# A build folder that 1.0 configured has that release's default in its cache.
if(WEFT_BENCH_PEERS STREQUAL "EnTT;flecs;Box2D")
    list(APPEND WEFT_BENCH_PEERS cereal)
endif()
set(WEFT_BENCH_SCENARIOS "" CACHE STRING "The folders of bench/ to build, or nothing for all")

weft_find_targets(missing benchmark::benchmark Threads::Threads)
if(missing AND NOT WEFT_REQUIRE_ALL)
    message(STATUS "Weft: skipping weft-bench, which needs ${missing}")
    return()
endif()

set(target_of_arrays Threads::Threads)
set(target_of_weft weft::weft)
set(known_peers EnTT flecs Box2D cereal)
set(peer_targets EnTT::EnTT flecs::flecs_static box2d::box2d cereal::cereal)
set(contestants arrays weft)
set(present "")
set(absent "")
foreach(peer target IN ZIP_LISTS known_peers peer_targets)
    set(missing ${target})
    if(peer IN_LIST WEFT_BENCH_PEERS)
        weft_find_targets(missing ${target})
    endif()
    if(missing)
        # No script installs flecs, so it alone is never required.
        if(WEFT_REQUIRE_ALL AND peer IN_LIST WEFT_BENCH_PEERS AND NOT peer STREQUAL "flecs")
            message(SEND_ERROR "Weft: weft-bench needs ${peer}, and WEFT_REQUIRE_ALL is on. See docs/benchmark.md")
        endif()
        list(APPEND absent ${peer})
    else()
        string(TOLOWER ${peer} prefix)
        set(target_of_${prefix} ${target})
        list(APPEND contestants ${prefix})
        list(APPEND present ${peer})
    endif()
endforeach()

# g++ stops inlining once a file has grown by a fixed share, which halves EnTT's speed in a file with several
# scenarios. Lifting that limit, for every contestant, keeps a row independent of what shares its file.
set(inlining "")
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    set(inlining --param=large-unit-insns=1000000)
endif()
add_compile_options(${inlining})

string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
string(STRIP "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}} ${inlining}" flags)
foreach(peers IN ITEMS present absent)
    list(JOIN ${peers} ", " ${peers})
    if(NOT ${peers})
        set(${peers} none)
    endif()
endforeach()
set_source_files_properties(harness/main.cpp PROPERTIES COMPILE_DEFINITIONS
    "WEFT_BENCH_PRESENT=\"${present}\";WEFT_BENCH_ABSENT=\"${absent}\";\
WEFT_BENCH_BUILD=\"${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}, ${flags}\"")

set_source_files_properties(harness/table.cpp PROPERTIES COMPILE_DEFINITIONS "WEFT_BENCH_RELEASE=\"${weft_VERSION}\"")

add_library(weft_bench_harness STATIC harness/harness.cpp harness/heat.cpp harness/summary.cpp harness/table.cpp)
weft_set_own_flags(weft_bench_harness)
target_include_directories(weft_bench_harness PUBLIC .)
target_link_libraries(weft_bench_harness PUBLIC benchmark::benchmark)
weft_add_test(bench_harness SOURCES harness/harness_test.cpp DEPENDS weft_bench_harness weft::weft LABELS bench)

add_executable(weft-bench harness/main.cpp)
weft_set_own_flags(weft-bench)
target_link_libraries(weft-bench PRIVATE weft_bench_harness)
if(WEFT_BUILD_TESTS AND NOT (entt IN_LIST contestants AND box2d IN_LIST contestants AND cereal IN_LIST contestants))
    message(STATUS "Weft: skipping Benchmark.ContestantsAgree, which needs EnTT, Box2D and cereal")
elseif(WEFT_BUILD_TESTS)
    add_test(NAME Benchmark.ContestantsAgree COMMAND weft-bench --check)
    set_tests_properties(Benchmark.ContestantsAgree PROPERTIES LABELS bench TIMEOUT 300)
endif()

# weft_add_scenario([DEPENDS <target>...])
#
# Adds the calling folder's arrays*.cpp, weft*.cpp, entt*.cpp, flecs*.cpp, box2d*.cpp and cereal*.cpp to
# weft-bench, each if its library is there. DEPENDS are what the weft*.cpp files need beyond the core.
function(weft_add_scenario)
    cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "DEPENDS")
    list(APPEND target_of_weft ${arg_DEPENDS})
    foreach(contestant IN LISTS contestants)
        file(GLOB sources CONFIGURE_DEPENDS ${contestant}*.cpp)
        if(sources)
            _weft_add_contestant(${contestant} "${sources}" ${target_of_${contestant}})
        endif()
    endforeach()
endfunction()

function(_weft_add_contestant contestant sources)
    cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME scenario)
    set(target weft_bench_${scenario}_${contestant})
    _weft_return_unless_found(${target} ${ARGN})
    add_library(${target} OBJECT ${sources})
    weft_set_own_flags(${target})
    target_include_directories(${target} PRIVATE "${weft_SOURCE_DIR}/bench")
    target_link_libraries(${target} PRIVATE ${ARGN})
    target_link_libraries(weft-bench PRIVATE ${target})
    # Only beside the tests: the build that scripts/bench times compiles each file from its text.
    if(WEFT_BUILD_TESTS AND contestant STREQUAL "weft")
        _weft_share_header(${target} bench_weft HEADERS <weft/weft.hpp>)
    elseif(WEFT_BUILD_TESTS AND contestant STREQUAL "entt")
        _weft_share_header(${target} bench_entt HEADERS <entt/entity/registry.hpp> DEPENDS EnTT::EnTT)
    endif()
endfunction()

set(CMAKE_PCH_PROLOGUE "") # CMake would mark precompiled headers as the system's, which silences warnings.
weft_add_folders(${WEFT_BENCH_SCENARIOS})
