cleave_add_folders(*)

if(TARGET cleave_mpi)
  add_dependencies(cleave cleave_mpi)
endif()

# The SDK is too large for one unity file, so each of its folders is one.
get_target_property(sdk_sources cleave_sdk SOURCES)
foreach(source IN LISTS sdk_sources)
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(GET folder FILENAME group)
  set_source_files_properties("${source}" TARGET_DIRECTORY cleave_sdk PROPERTIES UNITY_GROUP ${group})
endforeach()
set_target_properties(cleave_sdk PROPERTIES UNITY_BUILD_MODE GROUP)
