// Brings back the macros that hide_macros.inl set aside.

#pragma pop_macro("slots")
#pragma pop_macro("signals")
#pragma pop_macro("emit")
#pragma pop_macro("check")
#pragma pop_macro("require")
