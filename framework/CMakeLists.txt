cleave_add_folders(*)

if(TARGET cleave_mpi)
  add_dependencies(cleave cleave_mpi)
endif()
