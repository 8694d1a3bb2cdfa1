cleave_add_test(engine cleave_engine cleave_test_support TBB::tbb)
