# cmake -DRUN=<program;arguments> -DEXPECTED=<file> -P CompareOutput.cmake
# Fails unless the program succeeds and prints exactly what the file holds.
execute_process(COMMAND ${RUN} OUTPUT_VARIABLE actual RESULT_VARIABLE status)
file(READ "${EXPECTED}" expected)
string(REPLACE "\r\n" "\n" actual "${actual}")
string(REPLACE "\r\n" "\n" expected "${expected}")

if(NOT status EQUAL 0)
    message("${actual}")
    message(FATAL_ERROR "The program failed: ${status}")
elseif(NOT "${actual}" STREQUAL "${expected}")
    message("--- expected\n${expected}--- printed\n${actual}---")
    message(FATAL_ERROR "The output differs from ${EXPECTED}")
endif()
