# Optional. It is a module so that only a run under mpirun pays for loading MPI.
find_package(MPI COMPONENTS C)
if(NOT MPI_C_FOUND)
  return()
endif()

add_library(cleave_mpi MODULE mpi_cluster.cpp)
target_include_directories(cleave_mpi PRIVATE "${PROJECT_SOURCE_DIR}/framework")
target_compile_definitions(cleave_mpi PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
target_link_libraries(cleave_mpi PRIVATE MPI::MPI_C)
set_target_properties(cleave_mpi PROPERTIES
  PREFIX "" OUTPUT_NAME mpi LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/cleave")
