cleave_add_test(splits cleave_engine)
