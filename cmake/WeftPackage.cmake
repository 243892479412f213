# Installs what find_package(weft) reads. Included after every module has been defined.
include(CMakePackageConfigHelpers)

get_property(WEFT_IMPORT_MODULES GLOBAL PROPERTY WEFT_IMPORT_MODULES)
get_property(WEFT_IMGUI_VERSION GLOBAL PROPERTY WEFT_IMGUI_VERSION)
configure_file(cmake/weft-config.cmake.in weft-config.cmake @ONLY)
write_basic_package_version_file(weft-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES "${weft_BINARY_DIR}/weft-config.cmake" "${weft_BINARY_DIR}/weft-config-version.cmake"
              cmake/WeftDependencies.cmake
        DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/weft")
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DOCDIR}")
install(FILES tools/gdb/weft_printers.py DESTINATION "${CMAKE_INSTALL_DATADIR}/weft")
