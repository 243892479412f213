weft_add_program(weft-arena
    SOURCES main.cpp host/headless.cpp host/window.cpp view/hud.cpp view/menus.cpp view/pen.cpp view/view.cpp
    DEPENDS weft::inspect weft::media weft::save CLI11::CLI11 SDL2::SDL2 imgui::imgui)
if(NOT TARGET weft-arena)
    return()
endif()

# The rules and the timeline, which the tests and the benchmark use too.
add_library(arena STATIC content.cpp game.cpp host/session.cpp)
weft_set_own_flags(arena)
target_include_directories(arena PUBLIC .)
target_compile_definitions(arena PUBLIC "ARENA_SOURCE_DATA=\"${CMAKE_CURRENT_SOURCE_DIR}/data\"")
target_link_libraries(arena PUBLIC weft::media weft::save)
target_link_libraries(weft-arena PRIVATE arena)
if(TARGET weft::net)
    target_sources(weft-arena PRIVATE host/coop.cpp)
    target_link_libraries(arena PUBLIC weft::net)
    target_compile_definitions(arena PUBLIC ARENA_HAS_COOP)
endif()

# Most of the time goes on headers that the files share, so each target is compiled as one file.
if(NOT DEFINED CMAKE_UNITY_BUILD)
    set_target_properties(arena weft-arena PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endif()

file(RELATIVE_PATH data "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_DATADIR}/weft/arena")
target_compile_definitions(weft-arena PRIVATE "ARENA_INSTALLED_DATA=\"${data}\"")
if(WEFT_INSTALL)
    file(RELATIVE_PATH libraries "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
    set_property(TARGET weft-arena APPEND PROPERTY INSTALL_RPATH
                 "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>/${libraries}")
    install(TARGETS weft-arena)
    install(DIRECTORY data/ DESTINATION "${CMAKE_INSTALL_DATADIR}/weft/arena")
endif()
