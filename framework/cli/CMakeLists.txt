find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(cleave ${sources})
add_executable(cleave::cleave ALIAS cleave)
set_target_properties(cleave PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
target_include_directories(cleave PRIVATE "${PROJECT_SOURCE_DIR}/framework")
target_compile_definitions(cleave PRIVATE CLEAVE_VERSION="${PROJECT_VERSION}")
target_link_libraries(cleave PRIVATE
  CLI11::CLI11 cleave_analysis cleave_authoring cleave_conformance cleave_modelling cleave_runner)
