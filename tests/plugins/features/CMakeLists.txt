cleave_add_test(features cleave_engine cleave_config cleave_test_support)
target_sources(test_features PRIVATE ../family/fitting.cpp)
