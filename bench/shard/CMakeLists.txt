if(TARGET epidemic)
    weft_add_program(weft-bench-shard SOURCES trial.cpp DEPENDS epidemic)
endif()
