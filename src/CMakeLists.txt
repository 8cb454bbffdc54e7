set(names s FLOAT d DOUBLE c COMPLEX_FLOAT z COMPLEX_DOUBLE)
while(names)
  list(POP_FRONT names letter name)
  set(GABBRO_HAS_${name} OFF)
  if(letter IN_LIST gabbro_precisions)
    set(GABBRO_HAS_${name} ON)
  endif()
endwhile()
configure_file("${PROJECT_SOURCE_DIR}/cmake/config.hpp.in" "${PROJECT_BINARY_DIR}/include/gabbro/config.hpp")

add_library(gabbro_headers INTERFACE)
target_include_directories(gabbro_headers INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}/include")
target_link_libraries(gabbro_headers INTERFACE Kokkos::kokkos)

# The backends add the algorithms.
add_library(gabbro core/checks.cpp)
add_library(gabbro::gabbro ALIAS gabbro)
target_include_directories(gabbro PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>"
                                         "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>")
target_compile_features(gabbro PUBLIC cxx_std_17)
find_package(Threads REQUIRED)
target_link_libraries(gabbro PUBLIC Kokkos::kokkos PRIVATE Threads::Threads)
set_target_properties(gabbro PROPERTIES POSITION_INDEPENDENT_CODE ON)
gabbro_set_warnings(gabbro)
