weft_add_example(tiles DEPENDS weft::shard)
