find_package(nlohmann_json REQUIRED)

cleave_add_layer(modelling)
target_link_libraries(cleave_modelling PUBLIC cleave_engine cleave_analysis PRIVATE nlohmann_json::nlohmann_json TBB::tbb)
