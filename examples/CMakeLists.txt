# The examples are part of Gabbro's build, and a project of their own once this folder is copied elsewhere.
cmake_minimum_required(VERSION 3.22)
project(gabbro_examples LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(gabbro REQUIRED)
  enable_testing()
endif()

set(examples chemistry finite_elements gaussian_process)
if(TARGET gabbro::sparse)
  list(APPEND examples heat)
endif()

foreach(example IN LISTS examples)
  add_executable(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE $<IF:$<STREQUAL:${example},heat>,gabbro::sparse,gabbro::gabbro>)
  if(PROJECT_IS_TOP_LEVEL)
    add_test(NAME ${example} COMMAND ${example})
  else()
    gabbro_set_warnings(${example})
  endif()
endforeach()
