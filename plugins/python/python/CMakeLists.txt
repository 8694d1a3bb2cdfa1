cleave_add_builtin_plugin(python)
target_link_libraries(cleave_python PRIVATE ${CMAKE_DL_LIBS})

# The library finds them at ../python.
file(GLOB scripts CONFIGURE_DEPENDS scripts/*.py)
foreach(script IN LISTS scripts)
  cmake_path(GET script FILENAME name)
  configure_file("${script}" "${CLEAVE_BUILD_PLUGIN_DIR}/../python/${name}" COPYONLY)
endforeach()
install(FILES ${scripts} DESTINATION lib/cleave/python COMPONENT main)
