cmake_minimum_required(VERSION 3.25)
project(cleave VERSION 0.3.0 DESCRIPTION "Cross-validates and compares linear discriminants" LANGUAGES C CXX)

option(CLEAVE_TESTS "Build the tests" OFF)
option(CLEAVE_WERROR "Treat compiler warnings as errors" OFF)
option(CLEAVE_SANITIZE "Build with AddressSanitizer and UBSan" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

if(POLICY CMP0167)
  cmake_policy(SET CMP0167 NEW)  # Boost's own package file
endif()

include(framework/cmake/Targets.cmake)
include(framework/cmake/AddPlugin.cmake)

add_subdirectory(framework)
add_subdirectory(plugins)
include(framework/cmake/Install.cmake)

if(CLEAVE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
