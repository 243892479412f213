weft_add_program(weft-swarm SOURCES main.cpp swarm.cpp DEPENDS CLI11::CLI11)
if(NOT TARGET weft-swarm OR NOT WEFT_BUILD_TESTS)
    return()
endif()

foreach(promise IN ITEMS HashIsTheSameOnAnyThreadsAndInstructions HashFollowsTheOptions BadOptionsAreRefused)
    add_test(NAME Swarm.${promise}
             COMMAND ${CMAKE_COMMAND} -DSWARM=$<TARGET_FILE:weft-swarm> -DPROMISE=${promise}
                     -P "${CMAKE_CURRENT_SOURCE_DIR}/CheckSwarm.cmake")
    set_tests_properties(Swarm.${promise} PROPERTIES LABELS program TIMEOUT 300)
endforeach()
set_property(TEST Swarm.HashIsTheSameOnAnyThreadsAndInstructions APPEND PROPERTY LABELS threads)
weft_group(threads weft-swarm)
