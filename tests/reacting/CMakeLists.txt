weft_add_test(weft-reacting-tests SOURCES changes_test.cpp deep_links_test.cpp events_test.cpp hooks_test.cpp
                                          links_test.cpp signals_test.cpp top_down_test.cpp)
