weft_add_example(saves DEPENDS weft::save)
