# How cleave's own targets are compiled, and where they land in the build tree.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_LINK_DEPENDS_NO_SHARED ON)

# The build tree has the layout of an installation, so the program finds its plugins the same way in both.
set(CLEAVE_BUILD_PLUGIN_DIR "${PROJECT_BINARY_DIR}/lib/cleave/plugins")

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow $<$<BOOL:${CLEAVE_WERROR}>:-Werror>)
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  add_compile_options(-O2)  # inside a project that names no build type
endif()
if(CMAKE_UNITY_BUILD AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC takes the sources of a unity file for headers, where a member of a file-local type would be a fault.
  add_compile_options(-Wno-subobject-linkage)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
  add_compile_options(-Wno-dangling-reference)  # it warns of any reference that a temporary handle returns
endif()
add_link_options(LINKER:--as-needed)
if(CLEAVE_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=undefined -fno-omit-frame-pointer)
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)  # the checks set off false alarms
  add_link_options(-fsanitize=address,undefined)
endif()

# Sets `variable` to the sources under `folder`, so that adding a file needs no CMake change.
function(cleave_sources variable folder)
  file(GLOB_RECURSE found CONFIGURE_DEPENDS "${folder}/*.cpp")
  set(${variable} ${found} PARENT_SCOPE)
endfunction()

# The current folder as the static library cleave_<name>. Its headers are included as "<name>/file.hpp",
# and only by targets that link it.
function(cleave_add_layer name)
  cleave_sources(sources "${CMAKE_CURRENT_SOURCE_DIR}")
  add_library(cleave_${name} STATIC ${sources})
  set(headers "${CMAKE_CURRENT_BINARY_DIR}/include")
  file(MAKE_DIRECTORY "${headers}")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${headers}/${name}" SYMBOLIC)
  target_include_directories(cleave_${name} PUBLIC "${headers}")
endfunction()

# The current folder as a plugin library that ships with cleave.
function(cleave_add_builtin_plugin name)
  cleave_sources(sources "${CMAKE_CURRENT_SOURCE_DIR}")
  cleave_add_plugin(cleave_${name} ${sources})
  set_target_properties(cleave_${name} PROPERTIES
    OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY "${CLEAVE_BUILD_PLUGIN_DIR}")
  set_property(GLOBAL APPEND PROPERTY CLEAVE_BUILTIN_PLUGINS cleave_${name})
endfunction()

# Adds every folder that matches a pattern and has a CMakeLists.txt.
function(cleave_add_folders)
  list(TRANSFORM ARGN APPEND "/CMakeLists.txt")
  file(GLOB lists CONFIGURE_DEPENDS ${ARGN})
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory("${folder}")
  endforeach()
endfunction()
