if(NOT TARGET weft::shard OR NOT WEFT_EXCEPTIONS)
    return()
endif()

# One compilation serves all the files of a program, since most of the time goes on the headers that they share.
weft_add_test(shard_test
    SOURCES checkpoint_test.cpp ghosts_test.cpp messages_test.cpp migration_test.cpp model_test.cpp
            property_test.cpp
    DEPENDS weft::shard weft_validator)
weft_add_test(shard_threads_test SOURCES threads_test.cpp DEPENDS weft::shard LABELS threads)
if(NOT TARGET shard_test)
    return()
endif()
target_compile_definitions(shard_test PRIVATE "WEFT_CHECKPOINT_1=\"${CMAKE_CURRENT_SOURCE_DIR}/format-1\"")
if(NOT DEFINED CMAKE_UNITY_BUILD)
    set_target_properties(shard_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endif()
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    # A seed takes fifty times as long there. MPI is not built for a sanitizer, so what follows is left out.
    target_compile_definitions(shard_test PRIVATE WEFT_TEST_FEW_SEEDS)
    return()
endif()

if(TARGET epidemic)
    weft_add_test(shard_epidemic_test SOURCES epidemic_test.cpp DEPENDS epidemic)
endif()

find_package(Python3 QUIET COMPONENTS Interpreter)
if(NOT Python3_FOUND OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR CMAKE_CROSSCOMPILING)
    return()
endif()
set(run "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/programs.py" "--bin=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
set(promises "")
if(TARGET weft-epidemic)
    list(APPEND promises HashIsTheSameOnAnyThreads FilesAreWholeAfterAResume MistakesAreRefused
                         AStoppedRunLeavesItsCountsSoFar ProgressShowsOnATerminal)
endif()

weft_find_targets(missing MPI::MPI_CXX)
if(WEFT_USE_MPI AND NOT missing AND MPIEXEC_EXECUTABLE)
    list(APPEND run "--mpirun=${MPIEXEC_EXECUTABLE}")
    weft_add_program(shard_ranks_test SOURCES ranks_test.cpp DEPENDS weft::shard GTest::gmock MPI::MPI_CXX)
    target_include_directories(shard_ranks_test PRIVATE "${weft_SOURCE_DIR}/tests")
    target_compile_options(shard_ranks_test PRIVATE -O0)
    list(APPEND promises RanksKeepTheirPromises)
    if(TARGET weft-epidemic)
        list(APPEND promises HashIsTheSameOnAnyRanks AnErrorOnOneRankEndsAll KilledRunsResumeToTheSameHash)
    endif()
elseif(WEFT_USE_MPI AND WEFT_REQUIRE_ALL)
    message(SEND_ERROR "Weft: the tests of weft::shard need mpirun, and WEFT_REQUIRE_ALL is on")
endif()
foreach(promise IN LISTS promises)
    add_test(NAME Shard.${promise} COMMAND ${run} ${promise})
    set_tests_properties(Shard.${promise} PROPERTIES LABELS program TIMEOUT 300)
endforeach()
if(TARGET shard_ranks_test)
    # These are the unit tests of what only several ranks do, so scripts/coverage counts them.
    set_property(TEST Shard.RanksKeepTheirPromises APPEND PROPERTY LABELS ranks)
endif()
