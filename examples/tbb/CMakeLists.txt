weft_add_example(tbb DEPENDS TBB::tbb)
