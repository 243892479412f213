# Builds and runs consumer/ in a temporary folder. CMakeLists.txt passes the variables.
cmake_minimum_required(VERSION 3.22)

set(temporary "$ENV{TMPDIR}" "$ENV{TEMP}" /tmp)
list(REMOVE_ITEM temporary "")
list(GET temporary 0 temporary)
string(RANDOM LENGTH 12 suffix)
# The space is part of the test.
set(work "${temporary}/weft package ${suffix}")
file(COPY "${CMAKE_CURRENT_LIST_DIR}/consumer" DESTINATION "${work}")

function(give_up why)
    file(REMOVE_RECURSE "${work}")
    message(FATAL_ERROR "${why}")
endfunction()

function(run)
    execute_process(COMMAND ${ARGN} WORKING_DIRECTORY "${work}" RESULT_VARIABLE status)
    if(NOT status EQUAL 0)
        give_up("Failed (${status}): ${ARGN}")
    endif()
endfunction()

function(build source folder)
    run(${CMAKE_COMMAND} -S "${source}" -B ${folder} -G "${GENERATOR}" "-DCMAKE_CXX_COMPILER=${COMPILER}"
        -DCMAKE_BUILD_TYPE=Unoptimised -DCMAKE_EXPORT_COMPILE_COMMANDS=ON --no-warn-unused-cli ${ARGN})
    run(${CMAKE_COMMAND} --build ${folder} --parallel 2)
endfunction()

# An installation must work wherever it is moved to.
function(install_and_move folder)
    run(${CMAKE_COMMAND} --install "${folder}" --prefix "${work}/staged" ${ARGN})
    file(RENAME "${work}/staged" "${work}/prefix")
endfunction()

# Builds the first program with a plain compiler command. Then links it with every object of each module, which
# succeeds only if that module's file names all the libraries that it needs.
function(build_with_pkg_config)
    file(GLOB_RECURSE core "${work}/prefix/*/weft.pc")
    cmake_path(GET core PARENT_PATH folder)
    set(ENV{PKG_CONFIG_PATH} "${folder}")
    separate_arguments(own_flags UNIX_COMMAND "${FLAGS}")
    list(TRANSFORM MODULES PREPEND weft- OUTPUT_VARIABLE packages)
    foreach(package IN ITEMS weft ${packages})
        execute_process(COMMAND pkg-config --cflags --libs ${package} OUTPUT_VARIABLE flags)
        separate_arguments(flags UNIX_COMMAND "${flags}")
        if(package STREQUAL "weft")
            run("${COMPILER}" -std=c++20 -c consumer/first.cpp ${flags})
        endif()
        string(REPLACE - _ library ${package})
        run("${COMPILER}" ${own_flags} first.o -o first -Wl,--whole-archive -l${library} -Wl,--no-whole-archive ${flags})
        run(${CMAKE_COMMAND} -E env "LD_LIBRARY_PATH=${folder}/.." ./first)
    endforeach()
endfunction()

list(JOIN MODULES "," modules)
set(use_installation "-DCMAKE_PREFIX_PATH=${work}/prefix" -DMODULES=${modules})
set(quickly -DWEFT_PRECOMPILE_HEADERS=ON -DWEFT_UNITY_BUILD=ON -DWEFT_UNITY_BATCH_SIZE=0)

if(WAY STREQUAL "Install")
    install_and_move("${BUILD}" --config "${CONFIG}")
    build(consumer out ${use_installation} "-DCMAKE_EXE_LINKER_FLAGS=${FLAGS}")
    if(CMAKE_HOST_SYSTEM_NAME STREQUAL "Linux")
        build_with_pkg_config()
    endif()
elseif(WAY STREQUAL "SharedInstallWithoutExceptions")
    # As with an unknown compiler too: compiler.hpp must take its fallbacks. And as without MPI.
    set(plain -DCMAKE_CXX_FLAGS=-DWEFT_PLAIN_CPP)
    build("${SOURCE}" weft ${quickly} ${plain} -DBUILD_SHARED_LIBS=ON -DWEFT_EXCEPTIONS=OFF -DWEFT_USE_MPI=OFF
          -DWEFT_WARNINGS_AS_ERRORS=ON -DWEFT_BUILD_TESTS=OFF -DWEFT_BUILD_EXAMPLES=OFF -DWEFT_BUILD_BENCHMARKS=OFF)
    install_and_move(weft)
    file(REMOVE_RECURSE "${work}/weft")
    build(consumer out ${use_installation} ${plain} -DEXPECT_SHARED=ON "-DSIMULATION=${SOURCE}/tests/portability")
elseif(WAY STREQUAL "Subdirectory")
    # As on a machine with only a compiler and CMake: no package, SDL and Dear ImGui included, can be found.
    # With the default options, which also shows that each of the core's sources compiles alone.
    build(consumer out "-DWEFT_FOLDER=${SOURCE}" "-DCMAKE_FIND_ROOT_PATH=${work}/nothing"
          -DCMAKE_FIND_ROOT_PATH_MODE_PACKAGE=ONLY -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON -DEXPECT_BARE=ON)
elseif(WAY STREQUAL "FetchContent")
    # A repository of its own, so that changes not yet committed are tested too.
    file(COPY "${SOURCE}/CMakeLists.txt" "${SOURCE}/LICENSE" "${SOURCE}/cmake" "${SOURCE}/src"
         DESTINATION "${work}/repository")
    foreach(variable IN ITEMS GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE)
        unset(ENV{${variable}}) # Set inside a git hook, where they would lead to the checkout.
    endforeach()
    set(git git -C repository -c user.name=test -c user.email=test@example.invalid -c commit.gpgSign=false)
    run(${git} init --quiet --initial-branch=main)
    run(${git} add .)
    run(${git} commit --quiet --message=Weft)
    build(consumer out ${quickly} "-DWEFT_URL=file://${work}/repository" -DMODULES=${modules})
else()
    give_up("There is no way called '${WAY}'")
endif()
run(${CMAKE_CTEST_COMMAND} --test-dir out --output-on-failure --no-tests=error)

file(STRINGS "${work}/out/compile_commands.json" command REGEX "\"command\":.*first\\.cpp")
if(NOT command OR command MATCHES " -[Wfm]")
    give_up("Weft must impose no flags on its users, and the program was compiled with: ${command}")
endif()
file(REMOVE_RECURSE "${work}")
