if(NOT UNIX)
    return()
endif()
weft_add_test(weft-plugin-tests SOURCES plugin_test.cpp)
if(NOT TARGET weft-plugin-tests)
    return()
endif()

add_library(weft_test_plugin MODULE plugin.cpp)
weft_set_own_flags(weft_test_plugin)
target_link_libraries(weft_test_plugin PRIVATE weft::weft)
set_target_properties(weft_test_plugin PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

add_dependencies(weft-plugin-tests weft_test_plugin)
target_link_libraries(weft-plugin-tests PRIVATE ${CMAKE_DL_LIBS})
target_compile_definitions(weft-plugin-tests PRIVATE PLUGIN_PATH="$<TARGET_FILE:weft_test_plugin>")

# As in many shipped games, the host has a copy of the standard library that its plugins do not share.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND NOT BUILD_SHARED_LIBS)
    target_link_options(weft-plugin-tests PRIVATE -static-libstdc++)
endif()
