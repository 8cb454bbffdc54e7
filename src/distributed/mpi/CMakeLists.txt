# A library of its own, so that the dense one needs no MPI. It holds only the communication and the C interface.
add_library(gabbro_mpi)
add_library(gabbro::mpi ALIAS gabbro_mpi)
set_target_properties(gabbro_mpi PROPERTIES EXPORT_NAME mpi VERSION ${PROJECT_VERSION} LINKER_LANGUAGE CXX
                                            SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_link_libraries(gabbro_mpi ${gabbro_kokkos_scope} gabbro::gabbro PUBLIC MPI::MPI_CXX)
if(gabbro_kokkos_scope STREQUAL "INTERFACE") # Linking the target would bring a second Kokkos.
  target_link_libraries(gabbro_mpi PRIVATE $<TARGET_LINKER_FILE:gabbro>)
  add_dependencies(gabbro_mpi gabbro)
endif()

set(gabbro_library gabbro_mpi)
gabbro_add_objects(gabbro_mpi_objects)
gabbro_add_unit(gabbro_mpi_objects mpi *.cpp)
set(interface "${PROJECT_SOURCE_DIR}/src/interfaces/mpi")
gabbro_add_unit(gabbro_mpi_objects mpi "${interface}/grids.cpp")
target_link_libraries(gabbro_mpi_objects PRIVATE MPI::MPI_CXX)
foreach(letter IN LISTS gabbro_precisions)
  gabbro_add_objects(gabbro_mpi_c_${letter} "${interface}/routines.cpp")
  gabbro_name_scalar(gabbro_mpi_c_${letter} ${letter})
  target_link_libraries(gabbro_mpi_c_${letter} PRIVATE MPI::MPI_CXX)
endforeach()
gabbro_write_fortran_module("${PROJECT_SOURCE_DIR}/src/gabbro_mpi.h" "${PROJECT_SOURCE_DIR}/src/interfaces/fortran/gabbro_mpi.f90.in"
                            "${PROJECT_BINARY_DIR}/include/gabbro_mpi.f90")
if(gabbro_gpu)
  gabbro_include_backend(gabbro_mpi_objects PRIVATE ${gabbro_gpu})
else()
  gabbro_include_backend(gabbro_mpi_objects PRIVATE host)
endif()
