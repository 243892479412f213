weft_add_example(untyped)
