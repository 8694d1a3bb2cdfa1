find_package(yaml-cpp REQUIRED)

cleave_add_layer(config)
target_link_libraries(cleave_config PUBLIC cleave_registry PRIVATE yaml-cpp)
