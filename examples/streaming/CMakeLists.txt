weft_add_example(streaming DEPENDS weft::save)
