weft_add_example(first)
