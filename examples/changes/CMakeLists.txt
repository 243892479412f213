weft_add_example(changes)
