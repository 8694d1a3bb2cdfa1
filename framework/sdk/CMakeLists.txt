find_package(Armadillo REQUIRED)
find_package(fmt REQUIRED GLOBAL)
find_package(TBB REQUIRED GLOBAL)
find_package(Boost 1.74 REQUIRED)
find_library(OPENBLAS_LIBRARY openblas REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)
include(CheckLibraryExists)
check_library_exists(${XXHASH_LIBRARY} XXH3_128bits_dispatch "" CLEAVE_XXHASH_DISPATCH)

cleave_sources(sources src)
add_library(cleave_sdk SHARED ${sources})
add_library(cleave::sdk ALIAS cleave_sdk)
set_target_properties(cleave_sdk PROPERTIES EXPORT_NAME sdk LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
target_compile_features(cleave_sdk PUBLIC cxx_std_20)
target_include_directories(cleave_sdk PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>" PRIVATE src)
target_include_directories(cleave_sdk SYSTEM PUBLIC ${ARMADILLO_INCLUDE_DIRS} PRIVATE ${XXHASH_INCLUDE_DIR})

# Armadillo calls OpenBLAS directly: its wrapper library would load HDF5, ARPACK and SuperLU at every start.
target_compile_definitions(cleave_sdk PUBLIC
  ARMA_DONT_USE_WRAPPER ARMA_DONT_USE_OPENMP ARMA_DONT_USE_HDF5 ARMA_DONT_USE_ARPACK ARMA_DONT_USE_SUPERLU
  ARMA_WARN_LEVEL=0)
target_link_libraries(cleave_sdk PUBLIC ${OPENBLAS_LIBRARY} fmt::fmt PRIVATE TBB::tbb Boost::headers ${XXHASH_LIBRARY})
target_compile_definitions(cleave_sdk PRIVATE $<$<BOOL:${CLEAVE_XXHASH_DISPATCH}>:CLEAVE_XXHASH_DISPATCH>)
target_link_options(cleave_sdk PRIVATE
  LINKER:--no-undefined LINKER:-Bsymbolic-functions "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")

# For reading data.
find_package(BZip2 REQUIRED)
find_path(FAST_FLOAT_INCLUDE_DIR fast_float/fast_float.h REQUIRED)
find_library(DEFLATE_LIBRARY deflate REQUIRED)
find_library(UCHARDET_LIBRARY uchardet REQUIRED)
find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)
target_include_directories(cleave_sdk SYSTEM PRIVATE ${FAST_FLOAT_INCLUDE_DIR})
target_link_libraries(cleave_sdk PRIVATE BZip2::BZip2 ${DEFLATE_LIBRARY} ${UCHARDET_LIBRARY} ${UTF8PROC_LIBRARY}
  ${CMAKE_DL_LIBS})
