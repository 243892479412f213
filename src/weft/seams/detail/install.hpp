#pragma once

// The seam through which a module installs itself in a world and a schedule: `Module` and `install`.

#include <weft/schedule/detail/module.hpp>
