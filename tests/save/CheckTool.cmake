# Runs TOOL, which is weft-save, in the folder of the format-1 saves.

function(expect status wanted)
    execute_process(COMMAND ${TOOL} ${ARGN} RESULT_VARIABLE result OUTPUT_VARIABLE output ERROR_VARIABLE output)
    string(FIND "${output}" "${wanted}" found)
    if(NOT result EQUAL status OR found EQUAL -1)
        message(SEND_ERROR "weft-save ${ARGN} should exit with ${status} and print\n${wanted}\nGot ${result} and\n${output}")
    endif()
endfunction()

file(READ world.json json)
expect(0 "${json}" print world.weft)
expect(0 "world.weft: ok, 6 entities" verify world.weft)
expect(0 "hash 3458a4e7999cf98d" verify --trust world.weft)
expect(0 "" diff world.weft world.weft)
expect(1 "0v1 health.points: 70 vs 69" diff world.weft wounded.weft)
expect(2 "world.json: it is not a binary Weft save" verify world.json world.weft)
expect(2 "absent.weft: it cannot be read" print absent.weft)
expect(2 "usage:" diff world.weft)
