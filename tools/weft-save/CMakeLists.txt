weft_add_program(weft-save SOURCES main.cpp DEPENDS weft::save)
if(NOT TARGET weft-save)
    return()
endif()
if(WEFT_INSTALL)
    if(BUILD_SHARED_LIBS AND UNIX)
        set_target_properties(weft-save PROPERTIES
            INSTALL_RPATH "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>/../${CMAKE_INSTALL_LIBDIR}")
    endif()
    install(TARGETS weft-save)
endif()
if(WEFT_BUILD_TESTS)
    add_test(NAME SaveTool.PrintsVerifiesAndCompares WORKING_DIRECTORY "${weft_SOURCE_DIR}/tests/save/format-1"
             COMMAND ${CMAKE_COMMAND} -DTOOL=$<TARGET_FILE:weft-save>
                     -P "${weft_SOURCE_DIR}/tests/save/CheckTool.cmake")
    set_tests_properties(SaveTool.PrintsVerifiesAndCompares PROPERTIES LABELS example TIMEOUT 300)
endif()
