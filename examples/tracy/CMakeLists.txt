# No test runs it, since Tracy's client announces itself to the whole network. Debian 12 lacks that client, so even
# WEFT_REQUIRE_ALL does without.
find_package(Tracy CONFIG QUIET)
if(Tracy_FOUND)
    weft_add_program(example-tracy SOURCES tracy.cpp DEPENDS Tracy::TracyClient)
endif()
