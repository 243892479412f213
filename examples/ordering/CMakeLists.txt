weft_add_example(ordering)
