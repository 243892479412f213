weft_add_test(space_test UNITY SOURCES broadphase_test.cpp physics_test.cpp zones_test.cpp
    DEPENDS weft::space LABELS threads)
if(TARGET space_test AND TARGET weft::save)
    target_link_libraries(space_test PRIVATE weft::save)
    target_compile_definitions(space_test PRIVATE WEFT_TEST_WITH_SAVE)
endif()
