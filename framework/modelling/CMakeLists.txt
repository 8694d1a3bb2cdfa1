cleave_add_layer(modelling)
target_link_libraries(cleave_modelling PUBLIC cleave_engine cleave_output PRIVATE TBB::tbb)
