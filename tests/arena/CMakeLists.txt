if(NOT TARGET arena)
    return()
endif()

file(GLOB tests CONFIGURE_DEPENDS *_test.cpp)
weft_add_test(arena_tests SOURCES ${tests} "${weft_SOURCE_DIR}/arena/view/pen.cpp" DEPENDS arena imgui::imgui)
if(TARGET arena_tests)
    get_target_property(unity arena UNITY_BUILD)
    set_target_properties(arena_tests PROPERTIES UNITY_BUILD ${unity} UNITY_BUILD_BATCH_SIZE 0)
endif()

foreach(promise IN ITEMS TenThousandStepsUseEveryFeatureAndRepeat ALargeHordeIsTheSameOnAnyThreadsAndWhenDrawn
        BadOptionsAreRefused)
    add_test(NAME Arena.${promise}
             COMMAND ${CMAKE_COMMAND} -DARENA=$<TARGET_FILE:weft-arena> -DPROMISE=${promise}
                     -P "${CMAKE_CURRENT_SOURCE_DIR}/CheckArena.cmake")
    set_tests_properties(Arena.${promise} PROPERTIES LABELS program TIMEOUT 600)
endforeach()

find_package(Python3 3.10 QUIET COMPONENTS Interpreter)
if(Python3_FOUND AND TARGET weft::net)
    add_test(NAME Arena.ThreeProcessesEndOnOneHashAndAWrongKeyGetsNoSeat
             COMMAND "${Python3_EXECUTABLE}" "${CMAKE_CURRENT_SOURCE_DIR}/together.py" $<TARGET_FILE:weft-arena>)
    set_tests_properties(Arena.ThreeProcessesEndOnOneHashAndAWrongKeyGetsNoSeat PROPERTIES LABELS program TIMEOUT 300)
endif()
weft_add_display_test(Arena.ARunWithRealKeysReplaysHeadless SCREEN 1280x720
    PYTHON COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/play.py" $<TARGET_FILE:weft-arena>
    PROPERTIES LABELS program)
