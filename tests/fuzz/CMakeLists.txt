option(CLEAVE_FUZZ "Build the fuzz targets, which need clang; tests/fuzz/run does this" OFF)
if(NOT CLEAVE_FUZZ)
  return()
endif()

# The readers again, instrumented, without the numerics that the rest of the SDK would bring.
set(sdk "${PROJECT_SOURCE_DIR}/framework/sdk")
set(datasets "${PROJECT_SOURCE_DIR}/plugins/datasets")
add_library(cleave_fuzzed STATIC)
set_target_properties(cleave_fuzzed PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
foreach(folder framework/sdk/src/reading framework/tabular plugins/datasets/files plugins/datasets/readers)
  cleave_sources(sources "${PROJECT_SOURCE_DIR}/${folder}")
  list(REMOVE_ITEM sources "${datasets}/files/plugin.cpp")
  string(MAKE_C_IDENTIFIER ${folder} group)
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
  target_sources(cleave_fuzzed PRIVATE ${sources})
endforeach()
foreach(name cgroups errors hash matrix memory parallel parameters random sparse value)
  set_source_files_properties("${sdk}/src/basics/${name}.cpp" PROPERTIES UNITY_GROUP basics)
  target_sources(cleave_fuzzed PRIVATE "${sdk}/src/basics/${name}.cpp")
endforeach()

target_include_directories(cleave_fuzzed PUBLIC
  "${sdk}/include" "${sdk}/src" "${PROJECT_SOURCE_DIR}/framework" "${datasets}/files" "${datasets}/readers")
target_include_directories(cleave_fuzzed SYSTEM PRIVATE ${HDF5_INCLUDE_DIR})
target_compile_definitions(cleave_fuzzed PUBLIC FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION _GLIBCXX_ASSERTIONS
  $<TARGET_PROPERTY:cleave_sdk,INTERFACE_COMPILE_DEFINITIONS>)
target_compile_options(cleave_fuzzed PUBLIC
  -O1 -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=undefined)
target_link_options(cleave_fuzzed PUBLIC -fsanitize=fuzzer,address,undefined)
target_link_libraries(cleave_fuzzed PUBLIC fmt::fmt TBB::tbb bz2 ${CMAKE_DL_LIBS})
foreach(library DEFLATE EXIF EXPAT HDF5 JPEG MATIO OPENBLAS READSTAT STB UCHARDET UTF8PROC XXHASH Z ZIP)
  target_link_libraries(cleave_fuzzed PUBLIC ${${library}_LIBRARY})
endforeach()

add_executable(fuzz_readers fuzz_readers.cpp)
target_link_libraries(fuzz_readers PRIVATE cleave_fuzzed)
set_target_properties(fuzz_readers PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
