# Not a GoogleTest program, so that it is built at the level of the libraries, and without exceptions too.
weft_add_program(weft-simulation SOURCES simulation.cpp DEPENDS weft::save weft::space)
if(NOT TARGET weft-simulation)
    return()
endif()

function(add_simulation_test name)
    set(command ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:weft-simulation> ${ARGN})
    add_test(NAME Simulation.${name}
             COMMAND ${CMAKE_COMMAND} "-DRUN=${command}" "-DEXPECTED=${CMAKE_CURRENT_SOURCE_DIR}/simulation.expected"
                     -P "${weft_SOURCE_DIR}/cmake/CompareOutput.cmake")
    set_tests_properties(Simulation.${name} PROPERTIES LABELS program TIMEOUT 300)
endfunction()

add_simulation_test(EndsOnTheKnownHash play halfway.json halfway.weft)
set_tests_properties(Simulation.EndsOnTheKnownHash PROPERTIES FIXTURES_SETUP simulation)
foreach(format IN ITEMS json weft)
    add_simulation_test(ContinuesToItFrom_${format} resume halfway.${format})
    set_tests_properties(Simulation.ContinuesToItFrom_${format} PROPERTIES FIXTURES_REQUIRED simulation)
endforeach()
