weft_add_test(save_test UNITY
    SOURCES schema/changing_test.cpp compare/compare_test.cpp io/files_test.cpp io/sections_test.cpp
            game.cpp json/json_test.cpp links/files_test.cpp links/kinds_test.cpp links/model_test.cpp
            load/limits_test.cpp prefab/prefab_test.cpp round_trip_test.cpp
            codec/places_test.cpp codec/unusual_test.cpp
    DEPENDS weft::save glm::glm weft_validator)
if(TARGET save_test)
    foreach(name prefabs.json world.json world.weft)
        configure_file(format-1/${name} format-1/${name} COPYONLY)
    endforeach()
    foreach(name world.json world.weft optional.json optional.weft required.json required.weft
                 realm.json realm.weft)
        configure_file(format-2/${name} format-2/${name} COPYONLY)
    endforeach()
endif()

# A locale with a decimal comma, made in the build folder so that the system's own are left alone.
if(TARGET save_test AND CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CMAKE_CROSSCOMPILING)
    find_program(WEFT_LOCALEDEF localedef)
    if(WEFT_LOCALEDEF AND EXISTS /usr/share/i18n/locales/de_DE)
        add_custom_command(TARGET save_test POST_BUILD
            COMMAND ${CMAKE_COMMAND} -E make_directory locales
            COMMAND ${WEFT_LOCALEDEF} -i de_DE -f ISO-8859-15 locales/comma)
    elseif(WEFT_REQUIRE_ALL)
        message(SEND_ERROR "Weft: save_test needs the sources of locales, and WEFT_REQUIRE_ALL is on")
    endif()
endif()

add_subdirectory(stream)
weft_add_test(save_rules_test SOURCES load/rules_test.cpp DEPENDS weft::save)
weft_add_test(save_transfer_test SOURCES prefab/transfer_test.cpp prefab/transfer_model_test.cpp
    prefab/linked_files_test.cpp prefab/linked_groups_test.cpp
    DEPENDS weft::save weft_validator)
weft_add_test(save_maps_test SOURCES codec/maps_test.cpp DEPENDS weft::save)
weft_add_test(save_ordinary_test SOURCES codec/ordinary_test.cpp DEPENDS weft::save)
if(TARGET save_ordinary_test)
    foreach(name ordinary.json ordinary.weft)
        configure_file(format-2/${name} format-2/${name} COPYONLY)
    endforeach()
endif()
# A program of its own, since it gives standard types other descriptions than the other tests do.
weft_add_test(save_own_descriptions_test SOURCES codec/own_descriptions_test.cpp DEPENDS weft::save)
if(TARGET save_own_descriptions_test)
    foreach(name depot.json depot.weft)
        configure_file(written-by-1.0/${name} written-by-1.0/${name} COPYONLY)
    endforeach()
endif()
weft_add_test(save_encoding_test SOURCES codec/encoding_test.cpp DEPENDS weft::save)
weft_add_test(save_exit_test SOURCES exit_test.cpp DEPENDS weft::save)
weft_add_test(save_defined_types_test SOURCES schema/defined_types_test.cpp DEPENDS weft::save)
