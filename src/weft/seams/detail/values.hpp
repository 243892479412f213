#pragma once

// The seam for values of any type: their descriptions, and `Values`, an array whose type is known at run
// time. Saves, prefabs and the inspector take values apart through it.

#include <weft/reflect/detail/description.hpp>
#include <weft/storage/memory/detail/values.hpp>
