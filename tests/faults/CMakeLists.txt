# A DLL keeps its own operator new.
if(WIN32)
    return()
endif()
weft_add_test(weft-fault-tests
    SOURCES injector.cpp rig.cpp sweep.cpp sweep_test.cpp entities_test.cpp frames_test.cpp
            relations_test.cpp state_test.cpp steady_test.cpp stream_test.cpp transfer_test.cpp
            untyped_test.cpp values_test.cpp
    DEPENDS weft::save weft_validator)
if(NOT TARGET weft-fault-tests)
    return()
endif()
if(WEFT_UNITY_BUILD)
    set_target_properties(weft-fault-tests PROPERTIES UNITY_BUILD ON)
endif()
foreach(module IN ITEMS net shard)
    if(TARGET weft::${module})
        target_sources(weft-fault-tests PRIVATE ${module}_test.cpp)
        target_link_libraries(weft-fault-tests PRIVATE weft::${module})
    endif()
endforeach()
# A run takes far longer under a sanitizer.
set(stride 7)
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize|--coverage")
    set(stride 211)
endif()
target_compile_definitions(weft-fault-tests PRIVATE WEFT_SWEEP_STRIDE=${stride})
