# One compilation serves all three files, since most of the time goes on the headers that they share.
weft_add_test(net_test SOURCES guards_test.cpp property_test.cpp session_test.cpp DEPENDS weft::net weft_validator)
if(TARGET net_test AND NOT DEFINED CMAKE_UNITY_BUILD)
    set_target_properties(net_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endif()
if(TARGET net_test AND CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    # A seed takes a hundred times as long there.
    target_compile_definitions(net_test PRIVATE WEFT_TEST_FEW_SEEDS)
endif()
