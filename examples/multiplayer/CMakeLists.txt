weft_add_program(example-singleplayer SOURCES single.cpp DEPENDS weft::media)
weft_add_program(example-multiplayer SOURCES multi.cpp DEPENDS weft::media weft::net)
