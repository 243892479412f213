weft_add_test(inspect_test UNITY SOURCES editing_test.cpp links_test.cpp window_test.cpp
    DEPENDS weft::inspect imgui::imgui)

weft_add_program(inspect_frame_time SOURCES frame_time.cpp DEPENDS weft::inspect imgui::imgui)

weft_add_program(inspect_real_input SOURCES real_input.cpp DEPENDS weft::inspect weft::media SDL2::SDL2 imgui::imgui)
find_program(WEFT_XVFB_RUN xvfb-run)
find_program(WEFT_XDOTOOL xdotool)
if(TARGET inspect_real_input AND WEFT_XVFB_RUN AND WEFT_XDOTOOL)
    add_test(NAME Inspector.RealClickAndTypingChangeAField
             COMMAND ${WEFT_XVFB_RUN} --auto-servernum "--server-args=-screen 0 800x600x24"
                     $<TARGET_FILE:inspect_real_input> ${WEFT_XDOTOOL})
    set_tests_properties(Inspector.RealClickAndTypingChangeAField PROPERTIES
                         ENVIRONMENT SDL_VIDEODRIVER=x11 LABELS display TIMEOUT 120)
elseif(TARGET inspect_real_input AND WEFT_REQUIRE_ALL)
    message(SEND_ERROR "Weft: inspect_real_input needs xvfb-run and xdotool, and WEFT_REQUIRE_ALL is on")
endif()
