cleave_add_layer(tabular)
target_link_libraries(cleave_tabular PUBLIC cleave::sdk)
