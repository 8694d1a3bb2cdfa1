# cleave_add_plugin(name sources...) builds name.so, a library that cleave can load.
function(cleave_add_plugin name)
  add_library(${name} MODULE ${ARGN})
  target_link_libraries(${name} PRIVATE cleave::sdk)
  target_link_options(${name} PRIVATE LINKER:--no-undefined LINKER:-Bsymbolic-functions)
  set_target_properties(${name} PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
endfunction()
