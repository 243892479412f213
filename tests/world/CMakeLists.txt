weft_add_test(weft_world_test SOURCES entities_test.cpp commands_test.cpp untyped_test.cpp)
weft_add_test(weft_model_test SOURCES model_test.cpp DEPENDS rapidcheck)
