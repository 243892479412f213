weft_add_test(inspect_test UNITY SOURCES editing_test.cpp links_test.cpp window_test.cpp
    DEPENDS weft::inspect imgui::imgui)

weft_add_program(inspect_frame_time SOURCES frame_time.cpp DEPENDS weft::inspect imgui::imgui)

weft_add_program(inspect_real_input SOURCES real_input.cpp DEPENDS weft::inspect weft::media SDL2::SDL2 imgui::imgui)
if(TARGET inspect_real_input)
    weft_add_display_test(Inspector.RealClickAndTypingChangeAField SCREEN 800x600
        COMMAND $<TARGET_FILE:inspect_real_input>
        PROPERTIES LABELS display TIMEOUT 120)
endif()
