weft_add_module(media
    SOURCES assets.cpp devices.cpp image.cpp input.cpp install.cpp painter.cpp window.cpp
    USES weft::space
    DEPENDS SDL2::SDL2 SDL2_image::SDL2_image imgui::imgui)
