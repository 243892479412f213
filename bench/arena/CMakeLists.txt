if(TARGET arena)
    weft_add_scenario(DEPENDS arena)
endif()
