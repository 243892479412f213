weft_add_module(media
    SOURCES
        assets.cpp devices.cpp image.cpp input.cpp install.cpp painter.cpp quads.cpp ui.cpp ui_textures.cpp
        window.cpp
    USES weft::space
    DEPENDS SDL2::SDL2 SDL2_image::SDL2_image imgui::imgui)

# Debian, like Dear ImGui's own tree, keeps the backends in a folder that is not among the include folders.
if(TARGET weft_media)
    weft_find_imgui_header(backend imgui_impl_sdl2.h imgui_impl_sdl.h)
    if(backend)
        cmake_path(GET backend PARENT_PATH backends)
        target_include_directories(weft_media SYSTEM PRIVATE "${backends}")
    endif()
endif()
