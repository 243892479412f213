# weft-bench is the harness plus every folder here whose CMakeLists.txt calls weft_add_scenario.
set(WEFT_BENCH_PEERS "EnTT;flecs;Box2D" CACHE STRING "The peers to measure, if they are installed")
set(WEFT_BENCH_SCENARIOS "" CACHE STRING "The folders of bench/ to build, or nothing for all")

weft_find_targets(missing benchmark::benchmark Threads::Threads)
if(missing AND NOT WEFT_REQUIRE_ALL)
    message(STATUS "Weft: skipping weft-bench, which needs ${missing}")
    return()
endif()

set(target_of_arrays Threads::Threads)
set(target_of_weft weft::weft)
set(known_peers EnTT flecs Box2D)
set(peer_targets EnTT::EnTT flecs::flecs_static box2d::box2d)
set(contestants arrays weft)
set(present "")
set(absent "")
foreach(peer target IN ZIP_LISTS known_peers peer_targets)
    set(missing ${target})
    if(peer IN_LIST WEFT_BENCH_PEERS)
        weft_find_targets(missing ${target})
    endif()
    if(missing)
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

add_executable(weft-bench
    harness/harness.cpp harness/heat.cpp harness/main.cpp harness/summary.cpp harness/table.cpp)
weft_set_own_flags(weft-bench)
target_include_directories(weft-bench PRIVATE .)
target_link_libraries(weft-bench PRIVATE benchmark::benchmark)
if(WEFT_BUILD_TESTS)
    add_test(NAME Benchmark.ContestantsAgree COMMAND weft-bench --check)
    set_tests_properties(Benchmark.ContestantsAgree PROPERTIES LABELS bench TIMEOUT 300)
endif()

# weft_add_scenario([DEPENDS <target>...])
#
# Adds the calling folder's arrays*.cpp, weft*.cpp, entt*.cpp, flecs*.cpp and box2d*.cpp to weft-bench, each
# if its library is there. DEPENDS are what the weft*.cpp files need beyond the core.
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
endfunction()

weft_add_folders(${WEFT_BENCH_SCENARIOS})
