cleave_add_layer(engine)
target_link_libraries(cleave_engine PUBLIC cleave_config cleave_tabular PRIVATE TBB::tbb ${CMAKE_DL_LIBS})
