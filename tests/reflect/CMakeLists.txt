weft_add_test(weft_reflect_test SOURCES fields_test.cpp)
