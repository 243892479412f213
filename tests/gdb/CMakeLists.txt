# The printers know libstdc++'s members, and gdb must be able to run the program.
find_program(WEFT_GDB gdb)
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU" OR CMAKE_CROSSCOMPILING OR NOT (WEFT_GDB OR WEFT_REQUIRE_ALL))
    return()
endif()

# Only the program has debugging information, as when a game is debugged against an optimised Weft.
weft_add_program(weft-debuggee SOURCES debuggee.cpp)
target_compile_options(weft-debuggee PRIVATE -O0 -g)
set(command ${WEFT_GDB} -nx -batch -x "${weft_SOURCE_DIR}/tools/gdb/weft_printers.py" -x commands.gdb
            $<TARGET_FILE:weft-debuggee>)
add_test(NAME Gdb.PrintsHandlesResultsValuesAndWorlds WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
         COMMAND ${CMAKE_COMMAND} "-DRUN=${command}" -DEXPECTED=printed.expected
                 -P "${weft_SOURCE_DIR}/cmake/CompareOutput.cmake")
set_tests_properties(Gdb.PrintsHandlesResultsValuesAndWorlds PROPERTIES LABELS program TIMEOUT 300)
