weft_add_test(media_test
    SOURCES drawing_test.cpp input_test.cpp poses_test.cpp renderer_test.cpp
    DEPENDS weft::media SDL2::SDL2 imgui::imgui)
if(TARGET media_test AND TARGET weft::save)
    target_link_libraries(media_test PRIVATE weft::save)
    target_compile_definitions(media_test PRIVATE WEFT_TEST_WITH_SAVE)
endif()

if(TARGET weft::media AND WEFT_BUILD_EXAMPLES)
    set(name Example.RealKeysMoveThePlayer)
    weft_add_display_test(${name} SCREEN 1280x720
        PYTHON COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/real_keys.py" $<TARGET_FILE:example-sprites> ${name}/Xvfb_screen0
        PROPERTIES LABELS example)
endif()
