weft_add_example(damage)
