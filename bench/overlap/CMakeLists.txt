weft_add_scenario()
