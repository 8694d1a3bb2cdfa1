cleave_add_test(install cleave_test_support)
set_tests_properties(install PROPERTIES COST 100)  # the longest test starts first
