weft_add_example(frames)
