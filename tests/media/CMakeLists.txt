weft_add_test(media_test
    SOURCES drawing_test.cpp input_test.cpp poses_test.cpp renderer_test.cpp
    DEPENDS weft::media SDL2::SDL2 imgui::imgui)
if(TARGET media_test AND TARGET weft::save)
    target_link_libraries(media_test PRIVATE weft::save)
    target_compile_definitions(media_test PRIVATE WEFT_TEST_WITH_SAVE)
endif()

find_package(Python3 3.10 QUIET COMPONENTS Interpreter)
find_program(WEFT_XVFB Xvfb)
find_program(WEFT_XDOTOOL xdotool)
if(NOT TARGET weft::media OR NOT WEFT_BUILD_EXAMPLES)
    return()
elseif(Python3_FOUND AND WEFT_XVFB AND WEFT_XDOTOOL)
    add_test(NAME Example.RealKeysMoveThePlayer
             COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/real_keys.py"
                     $<TARGET_FILE:example-sprites> "${WEFT_XVFB}" "${WEFT_XDOTOOL}")
    set_tests_properties(Example.RealKeysMoveThePlayer PROPERTIES LABELS example TIMEOUT 300)
else()
    message(STATUS "Weft: skipping Example.RealKeysMoveThePlayer, which needs Python 3.10, Xvfb and xdotool")
endif()
