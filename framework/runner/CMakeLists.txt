find_package(cereal REQUIRED)
find_package(Boost 1.74 REQUIRED)

cleave_add_layer(runner)
target_link_libraries(cleave_runner
  PUBLIC cleave_store cleave_analysis
  PRIVATE cereal::cereal TBB::tbb Boost::headers ${CMAKE_DL_LIBS})
target_compile_definitions(cleave_runner PRIVATE BOOST_DLL_USE_STD_FS CLEAVE_VERSION="${PROJECT_VERSION}")
