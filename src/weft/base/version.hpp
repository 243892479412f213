#pragma once

// The version of the headers, as macros, so that a program can test for a feature with `#if`.

/// @addtogroup macros
/// @{

/// Changes only if code written for an earlier release could stop working.
#define WEFT_VERSION_MAJOR 1
/// Counts the releases that added something.
#define WEFT_VERSION_MINOR 1
/// Counts the releases since then that only fixed something.
#define WEFT_VERSION_PATCH 0

/// The version as one number that grows with each release, for `#if`: 1.2.3 is 10203.
#define WEFT_VERSION (WEFT_VERSION_MAJOR * 10000 + WEFT_VERSION_MINOR * 100 + WEFT_VERSION_PATCH)

/// @}
