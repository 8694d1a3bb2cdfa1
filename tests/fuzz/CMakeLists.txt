option(CLEAVE_FUZZ "Build the fuzz targets, which need clang; tests/fuzz/run does this" OFF)
if(NOT CLEAVE_FUZZ)
  return()
endif()

# The readers again, instrumented, without the numerics that the rest of the SDK would bring.
set(sdk "${PROJECT_SOURCE_DIR}/framework/sdk")
set(files "${PROJECT_SOURCE_DIR}/plugins/datasets/files")
file(GLOB sources CONFIGURE_DEPENDS "${sdk}/src/table/*.cpp" "${files}/*.cpp")
list(REMOVE_ITEM sources "${files}/plugin.cpp")
foreach(name errors hash matrix memory parallel parameters value)
  list(APPEND sources "${sdk}/src/basics/${name}.cpp")
endforeach()

add_library(cleave_fuzzed STATIC ${sources})
set_target_properties(cleave_fuzzed PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 24)
target_include_directories(cleave_fuzzed PUBLIC "${sdk}/include" "${sdk}/src" "${files}")
target_compile_definitions(cleave_fuzzed PUBLIC FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION _GLIBCXX_ASSERTIONS)
target_compile_options(cleave_fuzzed PUBLIC
  -O1 -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=undefined)
target_link_options(cleave_fuzzed PUBLIC -fsanitize=fuzzer,address,undefined)
target_link_libraries(cleave_fuzzed PUBLIC
  fmt::fmt TBB::tbb bz2 ${OPENBLAS_LIBRARY} ${XXHASH_LIBRARY} ${DEFLATE_LIBRARY} ${STB_LIBRARY} ${CMAKE_DL_LIBS})

add_executable(fuzz_readers fuzz_readers.cpp)
target_link_libraries(fuzz_readers PRIVATE cleave_fuzzed)
set_target_properties(fuzz_readers PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
