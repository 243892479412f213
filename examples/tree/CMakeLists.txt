weft_add_example(tree)
