# A DLL keeps its own operator new.
if(WIN32)
    return()
endif()
weft_add_test(weft-fault-tests
    SOURCES injector.cpp rig.cpp sweep.cpp sweep_test.cpp entities_test.cpp frames_test.cpp
            relations_test.cpp state_test.cpp steady_test.cpp stream_test.cpp transfer_test.cpp
            untyped_test.cpp values_test.cpp
    DEPENDS weft::save weft_validator)
if(TARGET weft-fault-tests AND WEFT_UNITY_BUILD)
    set_target_properties(weft-fault-tests PROPERTIES UNITY_BUILD ON)
endif()
