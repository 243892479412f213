if(NOT TARGET arena)
    return()
endif()

file(GLOB tests CONFIGURE_DEPENDS *_test.cpp)
weft_add_test(arena_tests SOURCES ${tests} DEPENDS arena)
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
