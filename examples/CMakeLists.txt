# Each folder has a CMakeLists.txt that calls weft_add_example or weft_add_program.
weft_add_folders()
