# The trial runs the compiler on programs/<contestant>.cpp, with that library's include folders.
set(library_of_arrays arrays)
set(library_of_weft Weft)
set(library_of_entt EnTT)
set(library_of_flecs flecs)

set(programs "")
foreach(contestant IN LISTS contestants)
    set(source "${CMAKE_CURRENT_SOURCE_DIR}/programs/${contestant}.cpp")
    if(NOT EXISTS "${source}" OR NOT TARGET ${target_of_${contestant}} OR MSVC)
        continue()
    endif()
    # Never built: the target gathers the include folders, and shows the program to the linter.
    set(target weft_bench_program_${contestant})
    add_library(${target} OBJECT EXCLUDE_FROM_ALL "${source}")
    target_compile_features(${target} PRIVATE cxx_std_20)
    target_compile_definitions(${target} PRIVATE MANY_SYSTEMS)
    target_link_libraries(${target} PRIVATE ${target_of_${contestant}})

    set(folders "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
    set(arguments "${CMAKE_CURRENT_BINARY_DIR}/${contestant}.rsp")
    file(GENERATE OUTPUT "${arguments}" CONTENT "-std=c++20 -O2 -DNDEBUG -c \"${source}\" \
-o \"${CMAKE_CURRENT_BINARY_DIR}/${contestant}.o\" $<$<BOOL:${folders}>:-I\"$<JOIN:${folders},\" -I\">\">\n")
    string(APPEND programs "{\"${library_of_${contestant}}\", R\"(\"${CMAKE_CXX_COMPILER}\" @\"${arguments}\" )\"},\n")
endforeach()

file(CONFIGURE OUTPUT commands.inc CONTENT "${programs}" @ONLY)
if(programs)
    add_library(weft_bench_compile OBJECT trial.cpp)
    weft_set_own_flags(weft_bench_compile)
    target_include_directories(weft_bench_compile PRIVATE .. "${CMAKE_CURRENT_BINARY_DIR}")
    target_link_libraries(weft-bench PRIVATE weft_bench_compile)
endif()
