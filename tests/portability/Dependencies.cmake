# Gives a build for another platform its libraries, since Debian's binaries fit only the native one.
# scripts/portability includes this after project(). The header-only ones come from the host, and GoogleTest
# is compiled from its source.
set(CMAKE_FIND_ROOT_PATH "${PROJECT_BINARY_DIR}/nothing")
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
set(CMAKE_DISABLE_FIND_PACKAGE_PkgConfig ON)
set(WEFT_USE_MPI OFF)

if(WEFT_CONDA_PREFIX)
    # That environment has Mbed TLS, SDL and Dear ImGui for its own compiler.
    set(CMAKE_FIND_ROOT_PATH "${WEFT_CONDA_PREFIX}")
    set(CMAKE_PREFIX_PATH "${WEFT_CONDA_PREFIX}")
else()
    # Without Mbed TLS, weft::net is left out. scripts/portability compiles its Winsock code alone.
    set(WEFT_BUILD_NET OFF)
endif()

# A folder of links, because the rest of /usr/include is the host's C library.
set(headers "${PROJECT_BINARY_DIR}/borrowed")
file(MAKE_DIRECTORY "${headers}")
foreach(name IN ITEMS rapidjson fast_float glm xxhash.h)
    file(CREATE_LINK /usr/include/${name} "${headers}/${name}" SYMBOLIC)
endforeach()
foreach(target IN ITEMS RapidJSON::RapidJSON FastFloat::fast_float glm::glm xxHash::xxhash)
    add_library(${target} INTERFACE IMPORTED)
    target_include_directories(${target} INTERFACE "${headers}")
endforeach()
target_compile_definitions(xxHash::xxhash INTERFACE XXH_INLINE_ALL)

set(gtest /usr/src/googletest/googletest)
set(gmock /usr/src/googletest/googlemock)
add_library(googletest STATIC EXCLUDE_FROM_ALL
            ${gtest}/src/gtest-all.cc ${gmock}/src/gmock-all.cc ${gmock}/src/gmock_main.cc)
target_include_directories(googletest SYSTEM PUBLIC ${gtest}/include ${gmock}/include PRIVATE ${gtest} ${gmock})
target_compile_features(googletest PUBLIC cxx_std_20)
target_compile_options(googletest PRIVATE -O0)
add_library(GTest::gmock ALIAS googletest)
add_library(GTest::gmock_main ALIAS googletest)
