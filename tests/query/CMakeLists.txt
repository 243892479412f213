weft_add_test(weft_query_test SOURCES changes_test.cpp hiding_test.cpp look_up_test.cpp query_test.cpp)
weft_add_test(weft_par_each_test SOURCES par_each_test.cpp LABELS threads)
weft_add_test(weft_dispatch_test SOURCES dispatch_test.cpp LABELS optimised)

if(NOT MSVC)
    weft_add_test(weft_fast_math_test SOURCES fast_math_test.cpp LABELS optimised)
endif()
if(TARGET weft_fast_math_test)
    target_compile_options(weft_fast_math_test PRIVATE -O3 -ffast-math)
    set_target_properties(weft_fast_math_test PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
endif()
weft_add_test(weft_untyped_query_test SOURCES untyped_query_test.cpp)
weft_add_test(weft_link_terms_test UNITY SOURCES link_terms_test.cpp terms_property_test.cpp
    DEPENDS weft::save LABELS threads)
weft_add_test(weft_pattern_test UNITY SOURCES pattern/pattern_test.cpp pattern/pattern_model_test.cpp
    DEPENDS weft::save LABELS threads)
