cleave_add_test(authoring cleave_authoring cleave_test_support)
add_dependencies(test_authoring fixture_probes)

# The install test builds the templates as a user would. This target only puts them before clang-tidy.
cleave_sources(templates "${PROJECT_SOURCE_DIR}/framework/templates")
add_library(plugin_templates OBJECT EXCLUDE_FROM_ALL ${templates})
target_link_libraries(plugin_templates PRIVATE cleave::sdk)
set_target_properties(plugin_templates PROPERTIES UNITY_BUILD OFF)
