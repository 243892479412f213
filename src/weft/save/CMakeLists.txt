weft_add_module(save
    SOURCES
        assembly.cpp binary_load.cpp binary_parse.cpp binary_write.cpp blueprint.cpp catalog.cpp codec.cpp
        definitions.cpp diff.cpp document.cpp files.cpp forecast.cpp hash.cpp json_load.cpp json_parse.cpp
        json_write.cpp layout.cpp link_check.cpp prefab.cpp prefab_builder.cpp prefab_copy.cpp prefab_file.cpp
        reading.cpp replay.cpp saves.cpp schema.cpp sink.cpp text.cpp tree.cpp
    DEPENDS xxHash::xxhash
    INCLUDES RapidJSON::RapidJSON FastFloat::fast_float)
