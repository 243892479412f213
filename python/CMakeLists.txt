# The package's native half, weft._core. pip builds it through pyproject.toml. In any other build, the folder
# python/ of the build tree holds the whole package, and can go on PYTHONPATH.
if(NOT TARGET weft::save OR NOT TARGET weft::space)
    message(FATAL_ERROR "The Python package needs weft::space and weft::save, which is built on RapidJSON, "
                        "fast_float and xxHash. Debian has them as rapidjson-dev, libfast-float-dev and "
                        "libxxhash-dev, and conda-forge as rapidjson, fast_float and xxhash.")
endif()

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind 2.9 CONFIG REQUIRED)

nanobind_add_module(_core NOMINSIZE NB_SUPPRESS_WARNINGS
    src/gate.cpp src/keeper.cpp src/module.cpp src/record.cpp src/site.cpp
    src/base/entity.cpp src/base/interpreter.cpp
    src/types/kinds.cpp src/types/members.cpp src/types/random.cpp src/types/values.cpp
    src/world/commands.cpp src/world/hooks.cpp src/world/snapshots.cpp src/world/world.cpp
    src/query/chunks.cpp src/query/query.cpp src/query/rows.cpp src/query/terms.cpp
    src/schedule/app.cpp src/schedule/call.cpp src/schedule/kernel.cpp src/schedule/pool.cpp
    src/schedule/schedule.cpp
    src/save/prefabs.cpp src/save/saves.cpp src/save/schema.cpp
    src/space/broadphase.cpp
    src/esper/store.cpp src/esper/view.cpp)
target_include_directories(_core PRIVATE src)
weft_set_own_flags(_core)
target_link_libraries(_core PRIVATE weft::save weft::space)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/weft")
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    # Another extension may have a Weft of its own.
    target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)
endif()
if(WEFT_UNITY_BUILD)
    set_target_properties(_core PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 8)
elseif(WEFT_PRECOMPILE_HEADERS)
    target_precompile_headers(_core PRIVATE src/base/interpreter.hpp)
endif()

if(SKBUILD)
    install(TARGETS _core LIBRARY DESTINATION weft)
    return()
endif()

file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" weft/*.py weft/*.pyi weft/py.typed)
file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/weft")
foreach(source IN LISTS sources)
    file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/${source}" "${CMAKE_CURRENT_BINARY_DIR}/${source}"
         SYMBOLIC COPY_ON_ERROR)
endforeach()

# The C++ halves of a test and of the benchmark.
weft_add_program(weft-python-twin SOURCES tests/twin.cpp DEPENDS weft::save)
weft_add_program(weft-python-yardstick SOURCES bench/yardstick.cpp)
target_compile_options(weft-python-yardstick PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-O3>)
add_custom_target(weft_python DEPENDS _core weft-python-twin weft-python-yardstick)
