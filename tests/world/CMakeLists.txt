weft_add_test(weft_world_test SOURCES entities_test.cpp commands_test.cpp untyped_test.cpp)
weft_add_test(weft_bulk_test SOURCES bulk_test.cpp DEPENDS weft_validator)
weft_add_test(weft_model_test SOURCES model_test.cpp DEPENDS rapidcheck weft_validator)
weft_add_test(weft_validator_test SOURCES validator_test.cpp DEPENDS weft_validator)
