weft_add_test(tutorial_test SOURCES stardust_test.cpp DEPENDS weft::media weft::save imgui::imgui)
if(NOT TARGET tutorial_test)
    return()
endif()
target_include_directories(tutorial_test PRIVATE "${weft_SOURCE_DIR}/examples/tutorial")

find_package(Python3 3.10 QUIET COMPONENTS Interpreter)
find_program(WEFT_XVFB_RUN xvfb-run)
find_program(WEFT_XDOTOOL xdotool)
if(WEFT_INSTALL AND Python3_FOUND AND WEFT_XVFB_RUN AND WEFT_XDOTOOL)
    # A server that resets whenever xdotool leaves could drop the game as it connects.
    add_test(NAME Tutorial.FollowingThePageGivesTheGame
             COMMAND "${WEFT_XVFB_RUN}" -a -s "-screen 0 960x640x24 -noreset"
                     "${Python3_EXECUTABLE}" "${CMAKE_CURRENT_SOURCE_DIR}/follow.py"
                     "${weft_SOURCE_DIR}" "${weft_BINARY_DIR}" "${CMAKE_COMMAND}" "${WEFT_XDOTOOL}")
    set_tests_properties(Tutorial.FollowingThePageGivesTheGame PROPERTIES LABELS package COST 100 TIMEOUT 1200
                         ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER};LDFLAGS=${CMAKE_CXX_FLAGS}")
else()
    message(STATUS "Weft: skipping Tutorial.FollowingThePageGivesTheGame, which needs WEFT_INSTALL, "
                   "Python 3.10, Xvfb and xdotool")
endif()
