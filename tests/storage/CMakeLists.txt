weft_add_test(weft_storage_test UNITY SOURCES storage_test.cpp memory/memory_test.cpp tables/many_types_test.cpp)
weft_add_test(weft_links_test SOURCES links/deep_links_test.cpp)
weft_add_test(weft_index_test SOURCES index/value_index_test.cpp LABELS threads)
