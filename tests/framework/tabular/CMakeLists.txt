cleave_add_test(tabular cleave_config cleave_tabular cleave_test_support)
# The rules are tested on files, which are read as in the tests of the readers.
target_sources(test_tabular PRIVATE ../../plugins/datasets/reading.cpp)
target_include_directories(test_tabular PRIVATE ../../plugins/datasets)
add_dependencies(test_tabular cleave_files cleave_generated)
