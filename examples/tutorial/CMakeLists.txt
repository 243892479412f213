# stardust/ is a project of its own, which tests/tutorial builds against an installed Weft by following
# docs/tutorial.md. These targets are built only on request, and let the linter read its steps.
foreach(step IN ITEMS step1 step2 step3 step4 step5)
    weft_add_program(stardust-${step} SOURCES stardust/${step}.cpp DEPENDS weft::media weft::save imgui::imgui)
    if(TARGET stardust-${step})
        set_target_properties(stardust-${step} PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()
endforeach()
