find_package(Catch2 REQUIRED)

# Tests are slow to optimise and quick to run.
add_compile_options(-O0)

add_library(cleave_test_main OBJECT main.cpp)
target_link_libraries(cleave_test_main PUBLIC Catch2::Catch2)
target_include_directories(cleave_test_main PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
if(Catch2_VERSION VERSION_GREATER_EQUAL 3)
  target_include_directories(cleave_test_main PUBLIC catch3)
endif()

# The sources in the current folder as the test program test_<name>, linked with the given libraries.
function(cleave_add_test name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(test_${name} ${sources})
  target_link_libraries(test_${name} PRIVATE cleave_test_main ${ARGN})
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

# fixtures/<name>.cpp as the plugin library lib/test-plugins/<name>.so, which test_<test> loads.
function(cleave_add_test_plugin test name)
  cleave_add_plugin(fixture_${name} fixtures/${name}.cpp)
  set_target_properties(fixture_${name} PROPERTIES
    OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/test-plugins")
  add_dependencies(test_${test} fixture_${name})
endfunction()

cleave_add_folders(* framework/* plugins/*)
