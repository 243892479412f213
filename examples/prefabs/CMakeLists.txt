weft_add_example(prefabs DEPENDS weft::save)
