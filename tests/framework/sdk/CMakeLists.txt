cleave_add_test(sdk cleave::sdk)
