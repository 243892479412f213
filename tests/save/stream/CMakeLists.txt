weft_add_test(save_stream_test SOURCES packer_test.cpp parcel_test.cpp regions_test.cpp stow_test.cpp
    DEPENDS weft::save weft_validator LABELS threads)
if(TARGET save_stream_test)
    target_compile_definitions(save_stream_test PRIVATE "WEFT_FORMAT_2=\"${CMAKE_CURRENT_SOURCE_DIR}/../format-2\"")
    if(WEFT_UNITY_BUILD)
        set_target_properties(save_stream_test PROPERTIES UNITY_BUILD ON)
    endif()
endif()
