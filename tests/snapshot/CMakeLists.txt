weft_add_test(snapshot-test SOURCES flaws_test.cpp history_test.cpp restore_test.cpp timeline_test.cpp)
