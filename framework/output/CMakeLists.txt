find_package(nlohmann_json 3.11 REQUIRED)

cleave_add_layer(output)
target_link_libraries(cleave_output PUBLIC cleave::sdk PRIVATE nlohmann_json::nlohmann_json)
