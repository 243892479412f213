weft_add_example(movement)
