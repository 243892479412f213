weft_add_example(box2d DEPENDS box2d::box2d)
