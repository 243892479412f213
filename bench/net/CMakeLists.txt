if(TARGET arena)
    weft_add_program(weft-bench-net SOURCES sessions.cpp DEPENDS weft::net arena)
endif()
