weft_add_test(weft-schedule-tests SOURCES app_test.cpp frames_test.cpp renaming_test.cpp systems_test.cpp)
weft_add_test(weft-profiling-tests SOURCES profiling_test.cpp DEPENDS nlohmann_json::nlohmann_json)

add_library(weft_random_schedules STATIC EXCLUDE_FROM_ALL random_schedules.cpp)
weft_set_own_flags(weft_random_schedules)
target_link_libraries(weft_random_schedules PUBLIC weft::weft PRIVATE weft_validator)
if(NOT WEFT_OPTIMISE_TESTS AND NOT MSVC)
    target_compile_options(weft_random_schedules PRIVATE -O0)
endif()

weft_add_test(weft-overlap-tests SOURCES overlap_test.cpp DEPENDS weft_random_schedules LABELS threads)
# Without that label, since ThreadSanitizer cannot see how an installed oneTBB synchronises.
weft_add_test(weft-tbb-tests SOURCES tbb_test.cpp DEPENDS weft_random_schedules TBB::tbb)
