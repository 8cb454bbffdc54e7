# An application outside Gabbro's build, which finds the installed package.
cmake_minimum_required(VERSION 3.22)
project(application LANGUAGES CXX)

find_package(gabbro REQUIRED)
add_executable(application application.cpp)
target_link_libraries(application PRIVATE gabbro::gabbro)
