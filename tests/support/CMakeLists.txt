cleave_sources(sources .)
add_library(cleave_test_support STATIC ${sources})
target_include_directories(cleave_test_support PUBLIC "${PROJECT_SOURCE_DIR}/tests")
target_compile_definitions(cleave_test_support PRIVATE
  CLEAVE_SOURCE_DIR="${PROJECT_SOURCE_DIR}" CLEAVE_BINARY_DIR="${PROJECT_BINARY_DIR}")
