weft_add_test(weft_query_test SOURCES changes_test.cpp query_test.cpp)
weft_add_test(weft_par_each_test SOURCES par_each_test.cpp LABELS threads)
weft_add_test(weft_dispatch_test SOURCES dispatch_test.cpp LABELS optimised)
