weft_add_test(weft_base_test SOURCES base_test.cpp)
weft_add_test(weft_thread_pool_test SOURCES thread_pool_test.cpp LABELS threads)
