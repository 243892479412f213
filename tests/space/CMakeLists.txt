weft_add_test(space_test SOURCES broadphase_test.cpp DEPENDS weft::space LABELS threads)
