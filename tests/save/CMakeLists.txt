weft_add_test(save_test
    SOURCES changing_test.cpp compare_test.cpp files_test.cpp game.cpp json_test.cpp limits_test.cpp
            prefab_test.cpp round_trip_test.cpp unusual_test.cpp
    DEPENDS weft::save glm::glm)
if(TARGET save_test)
    foreach(name prefabs.json world.json world.weft)
        configure_file(format-1/${name} format-1/${name} COPYONLY)
    endforeach()
endif()
weft_add_test(save_rules_test SOURCES rules_test.cpp DEPENDS weft::save)
weft_add_test(save_maps_test SOURCES maps_test.cpp DEPENDS weft::save)
weft_add_test(save_exit_test SOURCES exit_test.cpp DEPENDS weft::save)
