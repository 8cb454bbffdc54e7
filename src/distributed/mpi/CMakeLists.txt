# A library of its own, so that the dense one needs no MPI. It holds only the communication.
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
target_link_libraries(gabbro_mpi_objects PRIVATE MPI::MPI_CXX)
if(gabbro_gpu)
  gabbro_include_backend(gabbro_mpi_objects PRIVATE ${gabbro_gpu})
else()
  gabbro_include_backend(gabbro_mpi_objects PRIVATE host)
endif()
