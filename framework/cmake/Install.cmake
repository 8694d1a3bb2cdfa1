# The CMake package, the installation and the Debian package.
# The layout is fixed, since the program finds its plugins at ../lib/cleave/plugins.

include(CMakePackageConfigHelpers)

# The package also lies in the build tree, so plugins can be built against a cleave that is not installed.
set(package_folder "${PROJECT_BINARY_DIR}/lib/cmake/cleave")
get_target_property(sdk_definitions cleave_sdk INTERFACE_COMPILE_DEFINITIONS)
configure_file(framework/cmake/cleaveConfig.cmake.in "${package_folder}/cleaveConfig.cmake" @ONLY)
configure_file(framework/cmake/AddPlugin.cmake "${package_folder}/AddPlugin.cmake" COPYONLY)
write_basic_package_version_file("${package_folder}/cleaveConfigVersion.cmake" COMPATIBILITY SameMajorVersion)
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/framework/sdk/include" "${PROJECT_BINARY_DIR}/include" SYMBOLIC)

get_property(builtin_plugins GLOBAL PROPERTY CLEAVE_BUILTIN_PLUGINS)
get_property(readers GLOBAL PROPERTY CLEAVE_READERS)
set_target_properties(cleave PROPERTIES INSTALL_RPATH "$ORIGIN/../lib")
set_target_properties(${builtin_plugins} ${readers} PROPERTIES INSTALL_RPATH "$ORIGIN/../..")
# CMake would pad the build tree's paths with an empty entry, which loads libraries from the working directory.
set_target_properties(cleave ${builtin_plugins} ${readers} PROPERTIES
  BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)

# MPI support is a package of its own, so that cleave's does not depend on Open MPI.
if(TARGET cleave_mpi)
  set_target_properties(cleave_mpi PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS cleave_mpi DESTINATION lib/cleave COMPONENT mpi)
endif()

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME main)
install(TARGETS cleave DESTINATION bin)
install(TARGETS cleave_sdk DESTINATION lib)
install(TARGETS ${builtin_plugins} DESTINATION lib/cleave/plugins)
install(TARGETS ${readers} DESTINATION lib/cleave/readers)
install(DIRECTORY framework/sdk/include/cleave DESTINATION include)
install(DIRECTORY "${package_folder}" DESTINATION lib/cmake)
install(DIRECTORY configs DESTINATION share/cleave PATTERN results EXCLUDE)
install(DIRECTORY results/ DESTINATION share/cleave/queries FILES_MATCHING PATTERN "*.sql")
install(DIRECTORY docs DESTINATION share/doc/cleave)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/cleave OPTIONAL)
install(FILES framework/cli/completion.bash DESTINATION share/bash-completion/completions RENAME cleave)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_CONTACT "The cleave project" CACHE STRING "The Debian package's maintainer")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_MAIN_DESCRIPTION
    "cleave runs the experiments that a YAML file describes, with classifiers and\ndatasets from plugins, and stores the results in SQLite.")
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEB_COMPONENT_INSTALL ON)

  set(CPACK_DEBIAN_MAIN_PACKAGE_NAME cleave)
  set(CPACK_DEBIAN_MAIN_PACKAGE_RECOMMENDS gnuplot-nox)
  set(CPACK_DEBIAN_MAIN_PACKAGE_SUGGESTS
    "bash-completion, cleave-mpi, cmake, g++, libarmadillo-dev, libfmt-dev, libopenblas-dev, make, python3-sklearn")

  set(CPACK_DEBIAN_MPI_DESCRIPTION "This package lets mpirun spread a run over several processes or machines.")
  set(CPACK_DEBIAN_MPI_PACKAGE_DEPENDS "cleave (= ${PROJECT_VERSION}), openmpi-bin")
  include(CPack)
endif()
