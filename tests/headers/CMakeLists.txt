# Building weft_headers_alone compiles each installed header by itself, with Weft's own warnings. Headers are
# found wherever they lie under src/weft, and no library has to be built first.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE "${weft_SOURCE_DIR}/src" "${weft_SOURCE_DIR}/src/weft/*.hpp")
list(FILTER headers EXCLUDE REGEX "/private/")

add_library(weft_headers_alone OBJECT EXCLUDE_FROM_ALL)
weft_set_own_flags(weft_headers_alone)
target_include_directories(weft_headers_alone PRIVATE "${weft_SOURCE_DIR}/src")
target_compile_options(weft_headers_alone PRIVATE $<TARGET_PROPERTY:weft::weft,INTERFACE_COMPILE_OPTIONS>)
foreach(header IN LISTS headers)
    file(CONFIGURE OUTPUT ${header}.cpp CONTENT "#include <${header}>\n")
    target_sources(weft_headers_alone PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${header}.cpp")
endforeach()
