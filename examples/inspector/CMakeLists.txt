weft_add_program(example-inspector SOURCES inspector.cpp DEPENDS weft::media weft::inspect)
