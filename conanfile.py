"""The Conan 2 recipe. It packages the modules that need no other library: the core and weft::space."""

import re
from pathlib import Path
from typing import Any, ClassVar

from conan import ConanFile
from conan.tools.build import check_min_cppstd
from conan.tools.cmake import CMake, CMakeToolchain, cmake_layout
from conan.tools.files import copy, rmdir


class Weft(ConanFile):
    name = "weft"
    description = "An Entity Component System for C++20 games and simulations"
    license = "MIT"
    package_type = "library"
    settings: Any = ("os", "arch", "compiler", "build_type")
    options: ClassVar[Any] = {"shared": [True, False], "exceptions": [True, False]}
    default_options: ClassVar = {"shared": False, "exceptions": True}
    exports_sources = ("CMakeLists.txt", "LICENSE", "cmake/*", "src/*", "tools/gdb/*")
    test_package_folder = "tests/package/conan"

    def set_version(self) -> None:
        project = Path(self.recipe_folder, "CMakeLists.txt").read_text(encoding="utf-8")
        self.version = re.findall(r"project\(weft VERSION ([\d.]+)", project)[0]

    def validate(self) -> None:
        check_min_cppstd(self, 20)

    def layout(self) -> None:
        cmake_layout(self)

    def generate(self) -> None:
        toolchain = CMakeToolchain(self)
        for part in ("TESTS", "EXAMPLES", "BENCHMARKS", "SAVE", "NET", "SHARD", "MEDIA", "INSPECT"):
            toolchain.cache_variables[f"WEFT_BUILD_{part}"] = False
        toolchain.cache_variables["WEFT_EXCEPTIONS"] = bool(self.options.exceptions)
        toolchain.cache_variables["WEFT_UNITY_BUILD"] = True
        toolchain.generate()

    def build(self) -> None:
        cmake = CMake(self)
        cmake.configure()
        cmake.build()

    def package(self) -> None:
        CMake(self).install()
        copy(self, "LICENSE", self.source_folder, str(Path(self.package_folder, "licenses")))
        # Conan writes its own files for each build system.
        for folder in ("lib/cmake", "lib/pkgconfig", "share/doc"):
            rmdir(self, str(Path(self.package_folder, folder)))

    def package_info(self) -> None:
        # `weft::weft` is the core alone, as it is without Conan.
        self.cpp_info.set_property("cmake_target_name", "weft::all")
        self.cpp_info.set_property("pkg_config_name", "weft-all")
        for module, library in (("weft", "weft"), ("space", "weft_space")):
            component = self.cpp_info.components[module]
            component.libs = [library]
            component.set_property("cmake_target_name", f"weft::{module}")
            component.set_property("pkg_config_name", library.replace("_", "-"))
        self.cpp_info.components["space"].requires = ["weft"]
        core = self.cpp_info.components["weft"]
        core.system_libs = ["pthread"] if self.settings.get_safe("os") in ("Linux", "FreeBSD") else []
        core.cxxflags = ["/Zc:preprocessor"] if self.settings.get_safe("compiler") == "msvc" else []
