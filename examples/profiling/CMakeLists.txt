weft_add_example(profiling)
