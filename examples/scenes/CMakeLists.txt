weft_add_example(scenes)
