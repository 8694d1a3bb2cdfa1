cleave_add_test(conformance cleave_test_support)
foreach(name broken_fits broken_others crash_on_load version1_classifier version1_wrapper version1_dataset version1_metric)
  cleave_add_test_plugin(conformance ${name})
endforeach()
