cmake_minimum_required(VERSION 3.25)
set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type")
project(my_plugin LANGUAGES CXX)

find_package(cleave REQUIRED)
cleave_add_plugin(my_plugin my_plugin.cpp)
