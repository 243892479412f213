weft_add_scenario(DEPENDS weft::save)
