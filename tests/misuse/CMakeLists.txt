# Each case of mistakes.cpp is a test, which passes if the compiler's first error is Weft's own explanation.
if(NOT CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang" OR MSVC)
    return()
endif()

# Both compilers look for the precompiled form of a header beside it.
set(header "${CMAKE_CURRENT_BINARY_DIR}/precompiled.hpp")
file(CONFIGURE OUTPUT "${header}"
     CONTENT "#include <mutex>\n#include <unordered_map>\n#include <unordered_set>\n#include <variant>\n#include <weft/weft.hpp>\n")
set(compile "${CMAKE_CXX_COMPILER}" ${CMAKE_CXX_COMPILER_ARG1} -std=c++20 "-I${weft_SOURCE_DIR}/src")
set(precompile ${compile} -x c++-header "${header}" -o "${header}.gch")
if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
    list(APPEND precompile -fpch-instantiate-templates) # Otherwise each case does that again.
endif()
add_test(NAME Misuse.HeadersPrecompile COMMAND ${precompile})
set_tests_properties(Misuse.HeadersPrecompile PROPERTIES LABELS misuse FIXTURES_SETUP misuse)

set(source "${CMAKE_CURRENT_SOURCE_DIR}/mistakes.cpp")
list(APPEND compile -fsyntax-only -include "${header}" "${source}")
add_test(NAME Misuse.ProgramWithoutMistakesCompiles COMMAND ${compile})
set_tests_properties(Misuse.ProgramWithoutMistakesCompiles PROPERTIES LABELS misuse FIXTURES_REQUIRED misuse)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${source}")
set(pattern "^#ifdef ([A-Z_]+) +// (.+)$")
file(STRINGS "${source}" cases REGEX "^#ifdef")
foreach(case IN LISTS cases)
    if(NOT case MATCHES "${pattern}")
        message(FATAL_ERROR "mistakes.cpp: `${case}` needs a comment with words from the expected error")
    endif()
    set(name "Misuse.${CMAKE_MATCH_1}")
    # The compiler stops at its first error, so no later one can match.
    add_test(NAME ${name} COMMAND ${compile} -Wfatal-errors -D${CMAKE_MATCH_1})
    string(REGEX REPLACE "[][()*+.?^$|]" "\\\\\\0" words "${CMAKE_MATCH_2}")
    set_tests_properties(${name} PROPERTIES LABELS misuse FIXTURES_REQUIRED misuse ENVIRONMENT LC_ALL=C
                         PASS_REGULAR_EXPRESSION "error: static.assert[^\n]*${words}")
endforeach()
