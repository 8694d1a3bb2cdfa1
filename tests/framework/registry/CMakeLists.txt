cleave_add_test(registry cleave_registry cleave_test_support)
foreach(name sound taken_name wrong_version wrong_fingerprint no_entry)
  cleave_add_test_plugin(registry ${name})
endforeach()
