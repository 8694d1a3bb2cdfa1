cleave_add_folders(*/*)

get_property(builtin_plugins GLOBAL PROPERTY CLEAVE_BUILTIN_PLUGINS)
add_custom_target(cleave_plugins DEPENDS ${builtin_plugins})
file(MAKE_DIRECTORY "${CLEAVE_BUILD_PLUGIN_DIR}")
