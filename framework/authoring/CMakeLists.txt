cleave_add_layer(authoring)
target_link_libraries(cleave_authoring PUBLIC cleave_output cleave_config)

# The templates are real files, which the tests compile. Here each becomes a {name, text} initialiser.
file(GLOB templates CONFIGURE_DEPENDS ../templates/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${templates})
set(embedded "")
foreach(template IN LISTS templates)
  cmake_path(GET template FILENAME name)
  file(READ "${template}" text)
  string(APPEND embedded "{\"${name}\", R\"template(${text})template\"},\n")
endforeach()
file(CONFIGURE OUTPUT generated/templates.inc CONTENT "@embedded@" @ONLY)
target_include_directories(cleave_authoring PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")
