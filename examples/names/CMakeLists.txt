# It catches weft::Error.
if(WEFT_EXCEPTIONS)
    weft_add_example(names)
endif()
