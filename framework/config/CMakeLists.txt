find_package(yaml-cpp REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)

cleave_add_layer(config)
target_link_libraries(cleave_config PUBLIC cleave_registry PRIVATE yaml-cpp ICU::uc)
