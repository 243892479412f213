# It uses dlopen.
if(NOT UNIX)
    return()
endif()

add_library(example-plugin-poison MODULE poison.cpp)
weft_set_own_flags(example-plugin-poison)
target_link_libraries(example-plugin-poison PRIVATE weft::weft)
set_target_properties(example-plugin-poison PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

weft_add_example(plugin SOURCES host.cpp ARGS $<TARGET_FILE:example-plugin-poison>)
target_link_libraries(example-plugin PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(example-plugin example-plugin-poison)
