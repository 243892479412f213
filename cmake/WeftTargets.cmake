# Libraries and programs. Each function defines its target only if everything it depends on is found,
# so follow a call with `if(TARGET ...)` before changing the target further.

# Adds those of the folders that have a CMakeLists.txt; with no arguments, every such subfolder.
function(weft_add_folders)
    set(folders ${ARGN})
    if(NOT folders)
        file(GLOB lists CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */CMakeLists.txt)
        list(TRANSFORM lists REPLACE "/CMakeLists.txt$" "" OUTPUT_VARIABLE folders)
    endif()
    foreach(folder IN LISTS folders)
        if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt")
            add_subdirectory(${folder})
        endif()
    endforeach()
endfunction()

# Returns from the calling function, because `name` needs what is `missing`, which is a list.
macro(_weft_return_if_missing name)
    if(missing)
        list(JOIN missing ", " missing)
        if(WEFT_REQUIRE_ALL)
            message(SEND_ERROR "Weft: ${name} needs ${missing}, and WEFT_REQUIRE_ALL is on")
        else()
            message(STATUS "Weft: skipping ${name}, which needs ${missing}")
        endif()
        return()
    endif()
endmacro()

# Returns from the calling function, saying why, unless all the targets after `name` can be found. What needs
# a module that is turned off is turned off with it, which is no error, and its libraries are not looked for.
macro(_weft_return_unless_found name)
    get_property(turned_off GLOBAL PROPERTY WEFT_TURNED_OFF)
    foreach(needed IN ITEMS ${ARGN})
        if(needed IN_LIST turned_off)
            message(STATUS "Weft: skipping ${name}, since ${needed} is turned off")
            set_property(GLOBAL APPEND PROPERTY WEFT_TURNED_OFF ${name})
            return()
        endif()
    endforeach()
    weft_find_targets(missing ${ARGN})
    _weft_return_if_missing(${name})
endmacro()

# Sets <missing> to what the module needs of Dear ImGui and does not get from the copy that was found. A copy
# whose header cannot be located is trusted.
function(_weft_check_imgui missing module)
    set(${missing} "" PARENT_SCOPE)
    weft_imgui_version(version)
    if(NOT WEFT_CHECK_IMGUI OR NOT version)
        return()
    endif()
    weft_find_imgui_header(backend imgui_impl_sdl2.h imgui_impl_sdl.h)
    if(version VERSION_LESS 1.86 OR version VERSION_GREATER_EQUAL 1.93)
        set(${missing} "Dear ImGui 1.86 to 1.92, but ${version} was found" PARENT_SCOPE)
    elseif(module STREQUAL "media" AND NOT backend)
        set(${missing} "a Dear ImGui that has its SDL2 backend" PARENT_SCOPE)
    endif()
endfunction()

# Gives a target the flags of Weft's own code. All are private: none reaches a user's target.
function(weft_set_own_flags target)
    target_compile_features(${target} PRIVATE cxx_std_20)
    if(MSVC)
        target_compile_options(${target} PRIVATE /W4 /utf-8 /fp:precise $<$<BOOL:${WEFT_WARNINGS_AS_ERRORS}>:/WX>)
        # Unlike MSVC, clang-cl fuses a multiply and an add even under /fp:precise.
        target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:Clang>:/clang:-ffp-contract=off>)
    else()
        # Fusing a multiply and an add would make results differ from one processor to the next.
        target_compile_options(${target} PRIVATE
            -ffp-contract=off -Wall -Wextra -Wpedantic -Wconversion -Wshadow
            $<$<BOOL:${WEFT_WARNINGS_AS_ERRORS}>:-Werror>)
        # Where -march allows it, g++ 12 fuses some vector code all the same.
        if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|i.86")
            target_compile_options(${target} PRIVATE -mno-fma -mno-fma4 -mno-avx512f)
        endif()
    endif()
endfunction()

# With WEFT_UNITY_BUILD, g++ compiles the target's sources as one file. clang still takes each alone, so CI's
# sanitizer builds see a missing include or an unused constant. Windows limits the sections of an object file.
function(weft_join_sources target)
    if(WEFT_UNITY_BUILD AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND NOT WIN32)
        set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    endif()
endfunction()

# weft_add_module(<name> SOURCES <file>... [USES <weft::module>...] [DEPENDS <outside target>...]
#                 [INCLUDES <header-only target>...])
#
# Defines the library weft::<name>, whose real target is `weft` for the core and `weft_<name>` otherwise.
# USES are public and DEPENDS private. INCLUDES are needed only to build it, and not once it is installed.
# Installs the headers in the module's folders, but for those in a subfolder named `private`, and
# weft/<name>.hpp. An option WEFT_BUILD_<NAME> turns the module off.
function(weft_add_module name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES;DEPENDS;INCLUDES")
    set(target weft)
    if(NOT name STREQUAL "weft")
        set(target weft_${name})
        list(PREPEND arg_USES weft::weft)
        list(REMOVE_DUPLICATES arg_USES)
    endif()
    string(TOUPPER "WEFT_BUILD_${name}" switch)
    if(DEFINED ${switch} AND NOT ${switch})
        set_property(GLOBAL APPEND PROPERTY WEFT_TURNED_OFF weft::${name})
        return()
    endif()
    _weft_return_unless_found(weft::${name} ${arg_USES} ${arg_DEPENDS} ${arg_INCLUDES})

    # Dear ImGui is a static library with one global context: a shared module would get a second of its own.
    set(type "")
    if("imgui::imgui" IN_LIST arg_DEPENDS)
        _weft_check_imgui(missing ${name})
        _weft_return_if_missing(weft::${name})
        weft_imgui_version(version)
        set_property(GLOBAL PROPERTY WEFT_IMGUI_VERSION "${version}")
        set(type STATIC)
    endif()
    add_library(${target} ${type} ${arg_SOURCES})
    add_library(weft::${name} ALIAS ${target})
    weft_set_own_flags(${target})
    target_compile_features(${target} PUBLIC cxx_std_20)
    # WEFT_FIELDS needs __VA_OPT__, which MSVC's traditional preprocessor lacks.
    target_compile_options(${target} PUBLIC $<$<COMPILE_LANG_AND_ID:CXX,MSVC>:/Zc:preprocessor>)
    target_include_directories(${target} PUBLIC
        "$<BUILD_INTERFACE:${weft_SOURCE_DIR}/src>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
    target_link_libraries(${target} PUBLIC ${arg_USES} PRIVATE ${arg_DEPENDS})
    foreach(headers IN LISTS arg_INCLUDES)
        target_link_libraries(${target} PRIVATE "$<BUILD_INTERFACE:${headers}>")
    endforeach()
    set_target_properties(${target} PROPERTIES
        EXPORT_NAME ${name}
        VERSION ${weft_VERSION}
        SOVERSION ${weft_VERSION} # Programs inline Weft's internals, so no two releases share an ABI.
        POSITION_INDEPENDENT_CODE ON # A static Weft may be linked into a plugin.
        CXX_VISIBILITY_PRESET default # Whatever a host project chose for its own targets.
        WINDOWS_EXPORT_ALL_SYMBOLS ON)
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
        # Otherwise g++ inlines no exported function in position-independent code.
        target_compile_options(${target} PRIVATE -fno-semantic-interposition)
    endif()
    if(WEFT_ALWAYS_OPTIMISE AND NOT MSVC)
        # It comes after the build type's own flags, and so wins.
        target_compile_options(${target} PRIVATE -O2)
    endif()
    if(NOT WEFT_EXCEPTIONS AND MSVC)
        target_compile_options(${target} PRIVATE /EHs-c- /GR-)
    elseif(NOT WEFT_EXCEPTIONS)
        target_compile_options(${target} PRIVATE -fno-exceptions -fno-rtti)
    endif()
    if(WEFT_UNITY_BUILD AND name MATCHES "^(weft|save|net|shard)$")
        set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE ${WEFT_UNITY_BATCH_SIZE})
    elseif(name MATCHES "^(space|media|inspect)$")
        weft_join_sources(${target})
    endif()
    get_target_property(joined ${target} UNITY_BUILD)
    if(WEFT_PRECOMPILE_HEADERS AND NOT joined AND name STREQUAL "weft")
        target_precompile_headers(${target} PRIVATE <algorithm> <memory> <memory_resource> <string> <vector>)
    elseif(WEFT_PRECOMPILE_HEADERS AND NOT joined)
        target_precompile_headers(${target} PRIVATE <algorithm> <cmath> <weft/weft.hpp>)
    endif()
    if(WEFT_INSTALL)
        _weft_install_module(${name} ${target} "${arg_USES}" "${arg_DEPENDS}")
        _weft_install_pkg_config(${name} ${target} "${arg_USES}" "${arg_DEPENDS}")
    endif()
endfunction()

function(_weft_install_module name target uses depends)
    install(TARGETS ${target} EXPORT weft-${name})
    install(EXPORT weft-${name} NAMESPACE weft:: FILE weft-${name}-targets.cmake
            DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/weft")
    set(folders ${name})
    if(name STREQUAL "weft")
        set(folders base reflect storage query world schedule seams)
    endif()
    list(TRANSFORM folders PREPEND "${weft_SOURCE_DIR}/src/weft/")
    install(DIRECTORY ${folders} DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/weft"
            FILES_MATCHING PATTERN "*.hpp" PATTERN "*.inl" PATTERN private EXCLUDE)
    install(FILES "${weft_SOURCE_DIR}/src/weft/${name}.hpp" DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/weft")

    # Whoever links a static library links its private dependencies too.
    get_target_property(type ${target} TYPE)
    if(type STREQUAL "STATIC_LIBRARY")
        list(APPEND uses ${depends})
    elseif(APPLE)
        set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH "@loader_path")
    else()
        set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH "$ORIGIN")
    endif()
    list(JOIN uses " " needs)
    set_property(GLOBAL APPEND_STRING PROPERTY WEFT_IMPORT_MODULES "_weft_import(${name} ${needs})\n")
endfunction()

# weft_add_program(<name> SOURCES <file>... [DEPENDS <target>...])
#
# Defines a program in the build folder's bin/, linked with the core and with DEPENDS.
function(weft_add_program name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;DEPENDS")
    _weft_return_unless_found(${name} weft::weft ${arg_DEPENDS})
    add_executable(${name} ${arg_SOURCES})
    weft_set_own_flags(${name})
    target_link_libraries(${name} PRIVATE ${arg_DEPENDS} weft::weft)
endfunction()
