set(names s FLOAT d DOUBLE c COMPLEX_FLOAT z COMPLEX_DOUBLE)
while(names)
  list(POP_FRONT names letter name)
  set(GABBRO_HAS_${name} OFF)
  if(letter IN_LIST gabbro_precisions)
    set(GABBRO_HAS_${name} ON)
  endif()
endwhile()
set(GABBRO_HAS_GPU ${gabbro_gpu})
foreach(header config version)
  configure_file("${PROJECT_SOURCE_DIR}/cmake/${header}.hpp.in" "${PROJECT_BINARY_DIR}/include/gabbro/${header}.hpp")
endforeach()

include("${PROJECT_SOURCE_DIR}/cmake/FortranModule.cmake")
file(GLOB c_headers CONFIGURE_DEPENDS gabbro/c/*.h)
gabbro_write_fortran_module("${c_headers}" interfaces/fortran/gabbro.f90.in "${PROJECT_BINARY_DIR}/include/gabbro.f90")

add_library(gabbro_headers INTERFACE)
target_include_directories(gabbro_headers INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/backends"
                                                    "${PROJECT_BINARY_DIR}/include")
target_link_libraries(gabbro_headers INTERFACE Kokkos::kokkos)

# What needs no backend. cmake/Targets.cmake lists what each backend compiles.
add_library(gabbro)
add_library(gabbro::gabbro ALIAS gabbro)
gabbro_add_objects(gabbro_core)
gabbro_add_unit(gabbro_core core runtime/checks.cpp runtime/overlap.cpp runtime/version.cpp dense/helpers/print.cpp
                dense/*/checks.cpp distributed/grid/checks.cpp interfaces/c/queue.cpp "${PROJECT_SOURCE_DIR}/backends/common/*.cpp")
foreach(letter IN LISTS gabbro_precisions)
  gabbro_add_objects(gabbro_c_${letter})
  gabbro_add_unit(gabbro_c_${letter} c interfaces/c/*.cpp EXCEPT "queue|mixed")
  if(letter IN_LIST gabbro_mixed_precisions)
    gabbro_add_unit(gabbro_c_${letter} c interfaces/c/mixed.cpp)
  endif()
  gabbro_name_scalar(gabbro_c_${letter} ${letter})
endforeach()
target_include_directories(gabbro PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>"
                                         "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>")
target_compile_features(gabbro PUBLIC cxx_std_17)
# The headers call into the library's inner functions, which may change with each minor version.
set_target_properties(gabbro PROPERTIES VERSION ${PROJECT_VERSION} LINKER_LANGUAGE CXX
                                        SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

find_package(Threads REQUIRED)
target_link_libraries(gabbro PRIVATE Threads::Threads)

# A process must hold one Kokkos. So a shared Gabbro leaves a static one for the application to link.
set(scope PUBLIC)
if(BUILD_SHARED_LIBS AND TARGET Kokkos::kokkoscore)
  get_target_property(kokkos_type Kokkos::kokkoscore TYPE)
  if(kokkos_type STREQUAL "STATIC_LIBRARY")
    set(scope INTERFACE)
  endif()
endif()
target_link_libraries(gabbro ${scope} Kokkos::kokkos)
set(gabbro_kokkos_scope ${scope} PARENT_SCOPE)
