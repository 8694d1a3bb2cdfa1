cleave_add_test(conformance cleave_test_support)
foreach(name broken_fits broken_others crash_on_load)
  cleave_add_test_plugin(conformance ${name})
endforeach()
