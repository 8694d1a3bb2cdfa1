find_package(Boost 1.74 REQUIRED)

cleave_add_layer(registry)
target_link_libraries(cleave_registry PUBLIC cleave::sdk PRIVATE Boost::headers ${CMAKE_DL_LIBS})
target_compile_definitions(cleave_registry PRIVATE BOOST_DLL_USE_STD_FS)
