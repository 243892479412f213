weft_add_program(example-sprites SOURCES sprites.cpp DEPENDS weft::media)
