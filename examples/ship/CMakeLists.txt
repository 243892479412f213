weft_add_example(ship)
