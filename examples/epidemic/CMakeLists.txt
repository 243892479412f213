if(NOT TARGET weft::shard OR NOT WEFT_EXCEPTIONS)
    return()
endif()

# The tests and the benchmark use the model too.
add_library(epidemic STATIC model.cpp)
weft_set_own_flags(epidemic)
target_include_directories(epidemic PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}/..")
target_link_libraries(epidemic PUBLIC weft::shard)

weft_add_program(weft-epidemic SOURCES flags.cpp main.cpp pictures.cpp DEPENDS epidemic CLI11::CLI11 stb::stb)
if(TARGET weft-epidemic AND NOT MSVC)
    # Most of the time that it takes to compile goes on CLI11, which runs once.
    set_source_files_properties(flags.cpp PROPERTIES COMPILE_OPTIONS -O0)
endif()
