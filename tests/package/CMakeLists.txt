# Each test builds consumer/ outside the checkout, getting Weft in one of the ways that users do.
set(ways Subdirectory FetchContent SharedInstallWithoutExceptions)
if(WEFT_INSTALL)
    list(APPEND ways Install)
endif()
set(modules "")
foreach(module IN ITEMS save space media inspect net shard)
    if(TARGET weft::${module})
        list(APPEND modules ${module})
    endif()
endforeach()

foreach(way IN LISTS ways)
    add_test(NAME Package.FirstProgramRunsThrough${way}
             COMMAND ${CMAKE_COMMAND} -DWAY=${way} "-DMODULES=${modules}" "-DSOURCE=${weft_SOURCE_DIR}"
                     "-DBUILD=${weft_BINARY_DIR}" "-DCONFIG=$<CONFIG>" "-DGENERATOR=${CMAKE_GENERATOR}"
                     "-DCOMPILER=${CMAKE_CXX_COMPILER}" "-DFLAGS=${CMAKE_CXX_FLAGS}"
                     -P "${CMAKE_CURRENT_SOURCE_DIR}/BuildConsumer.cmake")
    # The cost makes CTest start these long tests first.
    set_tests_properties(Package.FirstProgramRunsThrough${way} PROPERTIES LABELS package COST 100 TIMEOUT 1200)
endforeach()

set(promises AnUnsupportedDearImGuiSkipsItsModules AModuleThatIsTurnedOffIsNotRequired)
get_property(imgui_version GLOBAL PROPERTY WEFT_IMGUI_VERSION)
if(WEFT_INSTALL AND TARGET weft::inspect AND imgui_version)
    list(APPEND promises AnInstalledModuleRefusesAnotherDearImGui)
endif()
foreach(promise IN LISTS promises)
    add_test(NAME Package.${promise}
             COMMAND ${CMAKE_COMMAND} -DPROMISE=${promise} "-DWORK=${CMAKE_CURRENT_BINARY_DIR}/${promise}"
                     "-DSOURCE=${weft_SOURCE_DIR}" "-DBUILD=${weft_BINARY_DIR}" "-DCONFIG=$<CONFIG>"
                     "-DGENERATOR=${CMAKE_GENERATOR}" "-DCOMPILER=${CMAKE_CXX_COMPILER}"
                     -P "${CMAKE_CURRENT_SOURCE_DIR}/ChooseModules.cmake")
    set_tests_properties(Package.${promise} PROPERTIES LABELS package TIMEOUT 300)
endforeach()

# Here for the linter's sake.
weft_add_program(weft_package_first SOURCES consumer/first.cpp)
