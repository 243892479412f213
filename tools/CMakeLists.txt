weft_add_folders()
