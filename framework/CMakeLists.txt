cleave_add_folders(*)
