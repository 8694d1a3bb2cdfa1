find_package(Boost 1.74 REQUIRED)

cleave_add_layer(analysis)
target_link_libraries(cleave_analysis PUBLIC cleave::sdk cleave_store PRIVATE Boost::headers)
