weft_add_test(weft_base_test UNITY SOURCES base_test.cpp inline_vector_test.cpp)
weft_add_test(weft_thread_pool_test SOURCES thread_pool_test.cpp LABELS threads)

# A precompiled header would have read Weft's headers before the macros.
weft_add_test(weft_macros_test SOURCES macros_test.cpp)
if(TARGET weft_macros_test)
    set_source_files_properties(macros_test.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
endif()
