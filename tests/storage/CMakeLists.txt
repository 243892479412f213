weft_add_test(weft_storage_test SOURCES storage_test.cpp memory_test.cpp many_types_test.cpp)
