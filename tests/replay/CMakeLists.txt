weft_add_test(replay-test SOURCES game.cpp replay_test.cpp DEPENDS weft::save weft_validator LABELS threads)
