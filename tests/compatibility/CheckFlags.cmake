# Fails unless the --help of RUN has each of the words in FLAGS. Other tests show what the flags do.
execute_process(COMMAND ${RUN} --help OUTPUT_VARIABLE help ERROR_VARIABLE help COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[A-Za-z0-9+-]+" words "${help}")
list(REMOVE_ITEM FLAGS ${words})
if(FLAGS)
    message(FATAL_ERROR "${RUN} no longer offers: ${FLAGS}")
endif()
