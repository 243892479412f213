weft_add_test(weft_world_test UNITY
    SOURCES changes/entities_test.cpp changes/links_test.cpp commands/commands_test.cpp
            stock/random_test.cpp untyped_test.cpp)
weft_add_test(weft_reactions_test UNITY SOURCES reactions/hooks_test.cpp reactions/signals_test.cpp)
weft_add_test(weft_parameters_test UNITY
    SOURCES parameters/events_test.cpp parameters/resources_test.cpp parameters/top_down_test.cpp)
weft_add_test(weft_state_test UNITY
    SOURCES history_test.cpp state/check_test.cpp state/kinds_test.cpp state/restore_test.cpp state/timeline_test.cpp)
weft_add_test(weft_types_test UNITY SOURCES changes/large_values_test.cpp unusual_types_test.cpp)
weft_add_test(weft_bulk_test SOURCES changes/bulk_test.cpp DEPENDS weft_validator)
weft_add_test(weft_model_test SOURCES model_test.cpp DEPENDS rapidcheck weft_validator)
weft_add_test(weft_untyped_test SOURCES changes/untyped_changes_test.cpp)
weft_add_test(weft_untyped_model_test SOURCES untyped_model_test.cpp DEPENDS weft::save weft_validator)
weft_add_test(weft_validator_test SOURCES validator_test.cpp DEPENDS weft_validator)
weft_add_test(weft_relations_test
    SOURCES changes/many_links_test.cpp changes/switches_test.cpp parameters/link_data_test.cpp
            reactions/match_test.cpp state/link_state_test.cpp
    DEPENDS weft_validator)
weft_add_test(weft_incremental_test SOURCES state/incremental_test.cpp DEPENDS weft::save weft_validator LABELS threads)
weft_add_test(weft_incremental_model_test SOURCES state/incremental_model_test.cpp DEPENDS weft::save weft_validator)
