find_package(simdjson REQUIRED)

cleave_add_layer(output)
target_link_libraries(cleave_output PUBLIC cleave::sdk PRIVATE simdjson::simdjson)
