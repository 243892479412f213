weft_add_test(weft-schedule-tests UNITY
    SOURCES app_test.cpp every_test.cpp frames_test.cpp renaming_test.cpp systems_test.cpp)
weft_add_test(weft-schedule-growth-tests SOURCES growth_test.cpp)
weft_add_test(weft-lambda-names-tests SOURCES lambda_names_test.cpp DEPENDS weft::save)
if(TARGET weft-lambda-names-tests)
    foreach(name gcc.json clang.json)
        configure_file(saves-1.0/${name} saves-1.0/${name} COPYONLY)
    endforeach()
endif()
weft_add_test(weft-profiling-tests SOURCES profiling_test.cpp DEPENDS RapidJSON::RapidJSON)

add_library(weft_random_schedules STATIC EXCLUDE_FROM_ALL random_schedules.cpp)
weft_set_own_flags(weft_random_schedules)
target_link_libraries(weft_random_schedules PUBLIC weft::weft PRIVATE weft_validator)
if(NOT WEFT_OPTIMISE_TESTS AND NOT MSVC)
    target_compile_options(weft_random_schedules PRIVATE -O0)
endif()

weft_add_test(weft-overlap-tests SOURCES fusion_test.cpp overlap_test.cpp DEPENDS weft_random_schedules LABELS threads)
weft_add_test(weft-untyped-systems-tests SOURCES untyped_systems_test.cpp LABELS threads)
# Without that label, since ThreadSanitizer cannot see how an installed oneTBB synchronises.
weft_add_test(weft-tbb-tests SOURCES tbb_test.cpp DEPENDS weft_random_schedules TBB::tbb)
