# How each outside library is found. Installed with the package, whose static modules need theirs again.

# Defines the imported `target` from pkg-config, for a library that may ship no CMake package.
function(_weft_find_with_pkg_config target module)
    find_package(PkgConfig QUIET)
    if(TARGET ${target} OR NOT PKG_CONFIG_FOUND)
        return()
    endif()
    pkg_check_modules(weft_${module} QUIET IMPORTED_TARGET ${module})
    if(TARGET PkgConfig::weft_${module})
        add_library(${target} INTERFACE IMPORTED)
        set_target_properties(${target} PROPERTIES INTERFACE_LINK_LIBRARIES PkgConfig::weft_${module})
    endif()
endfunction()

# weft_find_targets(<missing> <target>...)
#
# Looks for each target that does not exist yet, and sets <missing> to those it could not find. A host
# project that has its own copy of a library defines the target first. `Name::lib` is looked for with
# find_package(Name), so most libraries need no entry here.
function(weft_find_targets missing)
    set(absent "")
    foreach(target IN LISTS ARGN)
        string(REGEX REPLACE "::.*" "" package "${target}")
        if(TARGET ${target} OR package MATCHES "^weft")
            # Nothing to look for.
        elseif(package STREQUAL "Threads")
            find_package(Threads QUIET)
        else()
            find_package(${package} CONFIG QUIET)
            if(package STREQUAL "xxHash")
                _weft_find_with_pkg_config(${target} libxxhash)
            elseif(package MATCHES "^(imgui|SDL2_image)$")
                _weft_find_with_pkg_config(${target} ${package})
            endif()
        endif()
        if(NOT TARGET ${target})
            list(APPEND absent ${target})
        endif()
    endforeach()
    set(${missing} "${absent}" PARENT_SCOPE)
endfunction()
