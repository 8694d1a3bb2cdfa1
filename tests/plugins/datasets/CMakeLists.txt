cleave_add_test(datasets cleave_config cleave_tabular cleave_test_support ${STB_LIBRARY} ${ZIP_LIBRARY})
add_dependencies(test_datasets cleave_files cleave_generated)
