# Writes each module's file for pkg-config. It finds the installation from its own place, so that can be moved.

# The package or the flags that stand for each outside target that a module links.
set(_weft_package_of_xxHash libxxhash)
set(_weft_package_of_SDL2 sdl2)
set(_weft_package_of_SDL2_image SDL2_image)
set(_weft_package_of_imgui imgui)
set(_weft_flags_of_Threads -pthread)
# Mbed TLS 2 has no file of its own.
set(_weft_flags_of_MbedTLS -lmbedtls -lmbedx509 -lmbedcrypto)

function(_weft_install_pkg_config name target uses depends)
    list(TRANSFORM uses REPLACE "^weft::(.*)" "weft-\\1 = ${weft_VERSION}")
    list(TRANSFORM uses REPLACE "^weft-weft" weft)
    if("MPI::MPI_CXX" IN_LIST depends)
        # Each MPI names its file differently, so these are the libraries that CMake found.
        get_property(_weft_flags_of_MPI TARGET MPI::MPI_CXX PROPERTY INTERFACE_LINK_LIBRARIES)
        list(TRANSFORM _weft_flags_of_MPI REPLACE "^Threads::Threads$" -pthread)
    endif()
    set(packages "")
    set(flags "")
    foreach(needed IN LISTS depends)
        string(REGEX REPLACE "::.*" "" package "${needed}")
        list(APPEND packages ${_weft_package_of_${package}})
        list(APPEND flags ${_weft_flags_of_${package}})
    endforeach()
    if(WIN32 AND name STREQUAL "net")
        list(APPEND flags -lws2_32)
    endif()

    # Whoever links a static library links its dependencies too, with or without --static.
    set(libraries "-L\${libdir}" -l${target})
    get_target_property(type ${target} TYPE)
    if(type STREQUAL "STATIC_LIBRARY")
        list(APPEND uses ${packages})
        list(APPEND libraries ${flags})
    endif()
    list(JOIN uses ", " requires)
    list(JOIN libraries " " libraries)

    set(folder "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig")
    cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY "${folder}" OUTPUT_VARIABLE headers)
    string(REPLACE _ - file ${target})
    file(CONFIGURE OUTPUT ${file}.pc @ONLY CONTENT [[
libdir=${pcfiledir}/..
includedir=${pcfiledir}/@headers@

Name: @file@
Description: @weft_DESCRIPTION@
Version: @weft_VERSION@
Requires: @requires@
Cflags: -I${includedir}
Libs: @libraries@
]])
    install(FILES "${CMAKE_CURRENT_BINARY_DIR}/${file}.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endfunction()
