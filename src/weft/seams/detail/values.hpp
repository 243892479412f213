#pragma once

// The seam for values of any type. `ValueView` takes one described value apart, and `Values` is an array
// whose type is known only at run time. Saves and prefabs use both, and the inspector the second.

#include <weft/reflect/detail/value_view.hpp>
#include <weft/storage/memory/detail/values.hpp>
