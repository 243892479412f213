set(mpi "")
if(WEFT_USE_MPI AND WEFT_BUILD_SHARD AND TARGET weft::save AND TARGET weft::space)
    weft_find_targets(missing MPI::MPI_CXX)
    if(NOT missing OR WEFT_REQUIRE_ALL)
        set(mpi MPI::MPI_CXX)
    else()
        message(STATUS "Weft: found no MPI, so weft::shard will run on threads alone")
    endif()
endif()

weft_add_module(shard
    SOURCES
        model/geometry.cpp model/id.cpp model/rules.cpp
        ranks/cluster.cpp ranks/mpi.cpp ranks/network.cpp ranks/partition.cpp
        run/agreement.cpp run/balancing.cpp run/checkpoint.cpp run/digest.cpp run/runner.cpp run/simulation.cpp
        run/stepping.cpp run/storing.cpp
        tile/halo.cpp tile/migration.cpp tile/post.cpp tile/registry.cpp tile/site.cpp tile/tile_world.cpp
    USES weft::save weft::space
    DEPENDS xxHash::xxhash ${mpi})
if(NOT TARGET weft_shard)
    return()
endif()
set_target_properties(weft_shard PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
# In an object file of its own, it is linked only into the programs that ask for ranks.
set_source_files_properties(ranks/mpi.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
if(mpi)
    set_source_files_properties(ranks/mpi.cpp PROPERTIES COMPILE_DEFINITIONS WEFT_WITH_MPI)
endif()
