# The folders mirror src/weft. Each has a CMakeLists.txt that calls weft_add_test.
weft_add_folders()
