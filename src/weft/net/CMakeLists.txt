weft_add_module(net
    SOURCES
        wire/dtls.cpp wire/key.cpp wire/link.cpp wire/listener.cpp
        rollback/event_feed.cpp rollback/pacer.cpp rollback/step.cpp rollback/timeline.cpp
        session/client.cpp session/host.cpp session/messages.cpp session/peer.cpp session/seating.cpp
        session/session.cpp session/sync_test.cpp
        transport/simulated_network.cpp transport/udp.cpp
    USES weft::save
    DEPENDS MbedTLS::mbedtls)
if(TARGET weft_net)
    # The system's socket headers define macros that the other files must not see.
    set_source_files_properties(transport/udp.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
    set_target_properties(weft_net PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
    target_link_libraries(weft_net PRIVATE $<$<PLATFORM_ID:Windows>:ws2_32>)
endif()
