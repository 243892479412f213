# Building weft_headers_alone compiles each installed header by itself, with Weft's own warnings. Headers are
# found wherever they lie under src/weft, and no library has to be built first.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE "${weft_SOURCE_DIR}/src" "${weft_SOURCE_DIR}/src/weft/*.hpp")
list(FILTER headers EXCLUDE REGEX "/private/")

# A header starts from the precompiled form of the first of these that it includes anyway, directly or not.
# It thus sees nothing that it did not ask for, and a missing include still fails.
set(bases "")
if(WEFT_PRECOMPILE_HEADERS)
    set(bases weft/world/world.hpp weft/query/detail/pass.hpp weft/reflect/detail/standard_types.hpp
              weft/storage/memory/detail/memory.hpp weft/base/error.hpp)
    # CMake would mark them as system headers, which silences warnings.
    set(CMAKE_PCH_PROLOGUE "")
endif()

# Only the includes above a header's code count. They are read as CMake configures, which the scripts always do.
foreach(header IN LISTS headers)
    file(STRINGS "${weft_SOURCE_DIR}/src/${header}" lines REGEX "^(#include <weft/|#if|namespace )")
    string(REGEX REPLACE "(#if|namespace ).*" "" lines "${lines}")
    string(REGEX MATCHALL "weft/[^>]+" includes_of_${header} "${lines}")
endforeach()

# Sets <base> to the first of the bases that the header includes, or to `none`.
function(find_base base header)
    set(reached "")
    set(waiting ${includes_of_${header}})
    while(waiting)
        list(POP_BACK waiting next)
        if(NOT next IN_LIST reached)
            list(APPEND reached ${next})
            list(APPEND waiting ${includes_of_${next}})
        endif()
    endwhile()
    foreach(candidate IN LISTS bases)
        if(candidate IN_LIST reached)
            set(${base} ${candidate} PARENT_SCOPE)
            return()
        endif()
    endforeach()
    set(${base} none PARENT_SCOPE)
endfunction()

add_custom_target(weft_headers_alone)
foreach(header IN LISTS headers)
    find_base(base ${header})
    cmake_path(GET base STEM stem)
    set(target weft_headers_after_${stem})
    if(NOT TARGET ${target})
        add_library(${target} OBJECT EXCLUDE_FROM_ALL)
        add_dependencies(weft_headers_alone ${target})
        weft_set_own_flags(${target})
        target_include_directories(${target} PRIVATE "${weft_SOURCE_DIR}/src")
        target_compile_options(${target} PRIVATE $<TARGET_PROPERTY:weft::weft,INTERFACE_COMPILE_OPTIONS>)
        if(NOT base STREQUAL "none")
            target_precompile_headers(${target} PRIVATE <${base}>)
        endif()
    endif()
    file(CONFIGURE OUTPUT ${header}.cpp CONTENT "#include <${header}>\n")
    target_sources(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${header}.cpp")
endforeach()
