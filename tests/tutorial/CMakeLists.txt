weft_add_test(tutorial_test SOURCES stardust_test.cpp DEPENDS weft::media weft::save imgui::imgui)
if(NOT TARGET tutorial_test)
    return()
endif()
target_include_directories(tutorial_test PRIVATE "${weft_SOURCE_DIR}/examples/tutorial")

if(WEFT_INSTALL)
    weft_add_display_test(Tutorial.FollowingThePageGivesTheGame SCREEN 960x640
        PYTHON COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/follow.py" "${weft_SOURCE_DIR}" "${weft_BINARY_DIR}" "${CMAKE_COMMAND}"
        PROPERTIES LABELS package COST 100 TIMEOUT 1200
        ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER}" "LDFLAGS=${CMAKE_CXX_FLAGS}")
else()
    message(STATUS "Weft: skipping Tutorial.FollowingThePageGivesTheGame, which needs WEFT_INSTALL")
endif()
