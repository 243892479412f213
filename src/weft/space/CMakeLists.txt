weft_add_module(space SOURCES broadphase.cpp broadphase_search.cpp geometry.cpp install.cpp)
