weft_add_module(save
    SOURCES
        binary/load.cpp binary/parse.cpp binary/write.cpp
        codec/codec.cpp codec/encoding.cpp codec/forecast.cpp codec/layout.cpp
        compare/diff.cpp compare/hash.cpp compare/replay.cpp
        document/digests.cpp document/document.cpp document/encoder.cpp
        examine.cpp fingerprint.cpp
        io/files.cpp io/text.cpp
        json/links.cpp json/load.cpp json/write.cpp
        load/link_check.cpp load/load_context.cpp load/state_builder.cpp
        prefab/blueprint.cpp prefab/definitions.cpp prefab/prefab.cpp prefab/prefab_builder.cpp
        prefab/draft_links.cpp prefab/group.cpp prefab/prefab_copy.cpp prefab/prefab_file.cpp prefab/transfer.cpp
        saves.cpp
        schema/catalog.cpp schema/listing_by_id.cpp schema/schema.cpp
        stream/packer.cpp stream/parcel.cpp stream/stow.cpp stream/unpacker.cpp
        tree/json_parse.cpp tree/sink.cpp tree/tree.cpp
    DEPENDS xxHash::xxhash
    INCLUDES RapidJSON::RapidJSON FastFloat::fast_float)
