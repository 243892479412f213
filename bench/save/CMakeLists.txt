weft_add_scenario(DEPENDS weft::save)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND TARGET weft::save)
    weft_add_program(weft-bench-saves SOURCES scaling.cpp DEPENDS weft::save)
    target_include_directories(weft-bench-saves PRIVATE ..)
endif()
