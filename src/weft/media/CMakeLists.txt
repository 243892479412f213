weft_add_module(media
    SOURCES assets.cpp devices.cpp image.cpp input.cpp install.cpp painter.cpp ui.cpp window.cpp
    USES weft::space
    DEPENDS SDL2::SDL2 SDL2_image::SDL2_image imgui::imgui)

# Debian keeps Dear ImGui's backends in a folder that its pkg-config file leaves out.
if(TARGET weft_media AND TARGET PkgConfig::weft_imgui)
    list(TRANSFORM weft_imgui_INCLUDE_DIRS APPEND /backends OUTPUT_VARIABLE backends)
    target_include_directories(weft_media SYSTEM PRIVATE ${backends})
endif()
