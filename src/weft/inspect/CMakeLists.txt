weft_add_module(inspect
    SOURCES
        details.cpp edit.cpp entity_list.cpp fields.cpp inspector.cpp links.cpp reports.cpp search.cpp
        text.cpp timeline.cpp widgets.cpp
    DEPENDS imgui::imgui)
