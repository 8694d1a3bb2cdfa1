cleave_add_test(decisions cleave_engine cleave_test_support TBB::tbb)
target_sources(test_decisions PRIVATE ../../framework/engine/studies.cpp)
