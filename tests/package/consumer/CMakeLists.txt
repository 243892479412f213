# A user's project. It asks for an older standard, so it builds only if weft::weft brings C++20 along.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 14)
string(REPLACE "," ";" MODULES "${MODULES}")

if(WEFT_FOLDER)
    add_subdirectory("${WEFT_FOLDER}" weft EXCLUDE_FROM_ALL)
elseif(WEFT_URL)
    include(FetchContent)
    FetchContent_Declare(weft GIT_REPOSITORY "${WEFT_URL}" GIT_TAG main)
    FetchContent_MakeAvailable(weft)
    set_property(DIRECTORY "${weft_SOURCE_DIR}" PROPERTY EXCLUDE_FROM_ALL ON)
else()
    find_package(weft 1.0 REQUIRED COMPONENTS ${MODULES})
endif()

add_executable(first first.cpp)
target_link_libraries(first PRIVATE weft::weft)
enable_testing()
add_test(NAME first COMMAND first)

# Each module's header must compile from the installation alone, and its libraries must be found.
foreach(module IN LISTS MODULES)
    file(CONFIGURE OUTPUT ${module}.cpp CONTENT "#include <weft/${module}.hpp>\nint main() {}\n")
    add_executable(use_${module} ${module}.cpp)
    if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
        # With all of the module in the program, a library that its target forgot is a link error.
        target_link_libraries(use_${module} PRIVATE
            -Wl,--whole-archive $<TARGET_LINKER_FILE:weft::${module}> -Wl,--no-whole-archive)
    endif()
    target_link_libraries(use_${module} PRIVATE weft::${module})
    add_test(NAME use_${module} COMMAND use_${module})
endforeach()

# A whole game without exceptions and RTTI, in which Weft's headers are not exempt from warnings.
if(SIMULATION AND TARGET weft::save AND NOT MSVC)
    add_executable(simulation "${SIMULATION}/simulation.cpp")
    target_link_libraries(simulation PRIVATE weft::save weft::space)
    set_target_properties(simulation PROPERTIES NO_SYSTEM_FROM_IMPORTED ON)
    target_compile_options(simulation PRIVATE -fno-exceptions -fno-rtti -ffp-contract=off
                                              -Wall -Wextra -Wpedantic -Wconversion -Werror)
    file(STRINGS "${SIMULATION}/simulation.expected" hash)
    add_test(NAME simulation COMMAND simulation play saved.weft)
    set_tests_properties(simulation PROPERTIES PASS_REGULAR_EXPRESSION "^${hash}\n$")
endif()

get_target_property(type weft::weft TYPE)
if(EXPECT_SHARED AND NOT type STREQUAL "SHARED_LIBRARY")
    message(SEND_ERROR "Expected a shared library, and got a ${type}")
endif()
if(EXPECT_BARE AND (TARGET weft::save OR TARGET weft::media OR TARGET weft::inspect))
    message(SEND_ERROR "Outside libraries were found, so this build does not show that the core needs none")
endif()
if(WEFT_BUILD_TESTS OR WEFT_BUILD_EXAMPLES OR WEFT_BUILD_BENCHMARKS OR NOT CMAKE_BUILD_TYPE STREQUAL "Unoptimised")
    message(SEND_ERROR "As a subproject, Weft must build only its libraries and leave the build type alone")
endif()
