weft_add_example(factions)
