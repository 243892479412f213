weft_add_example(coins DEPENDS weft::net)
