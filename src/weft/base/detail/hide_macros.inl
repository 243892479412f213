// Sets aside other libraries' macros that have the names of ordinary words, until restore_macros.inl brings
// them back. Each of Weft's front headers wraps its includes in this pair, and pairs may nest.
//
// Qt defines the first three. Unreal Engine and Apple's AssertMacros.h define the others.

#pragma push_macro("slots")
#undef slots
#pragma push_macro("signals")
#undef signals
#pragma push_macro("emit")
#undef emit
#pragma push_macro("check")
#undef check
#pragma push_macro("require")
#undef require
