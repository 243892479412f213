weft_add_example(rollback SOURCES duel.cpp main.cpp DEPENDS weft::save CLI11::CLI11 ARGS --steps 10000)
if(TARGET example-rollback AND WEFT_BUILD_TESTS)
    add_test(NAME Example.rollback.NamesThePlantedDesync COMMAND example-rollback --desync-at 500)
    set_tests_properties(Example.rollback.NamesThePlantedDesync PROPERTIES LABELS example TIMEOUT 300
        PASS_REGULAR_EXPRESSION "^desync at step 500\n.*component ship\n.*diff: 0v1 ship.shield.*check_replay: .*'recharge'")
endif()
