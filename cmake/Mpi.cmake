# Decides whether gabbro::mpi is built, and leaves the answer in `gabbro_mpi`.
set(gabbro_mpi OFF)
if(NOT GABBRO_BUILD_MPI)
  return()
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(MPI_CXX_SKIP_MPICXX ON CACHE BOOL "Leave out MPI's C++ bindings")
endif()
find_package(MPI 3 QUIET COMPONENTS CXX)
if(MPI_CXX_FOUND) # The target may exist even if nothing was found.
  set(gabbro_mpi ON)
  set(gabbro_mpi_wrapper "")
  if(NOT MPI_CXX_COMPILER STREQUAL CMAKE_CXX_COMPILER)
    set(gabbro_mpi_wrapper "${MPI_CXX_COMPILER}")
  endif()
elseif(GABBRO_BUILD_MPI STREQUAL "AUTO")
  message(STATUS "gabbro::mpi is left out: it needs MPI 3 or later (set MPI_HOME)")
else()
  message(FATAL_ERROR "GABBRO_BUILD_MPI is on, but gabbro::mpi needs MPI 3 or later (set MPI_HOME)")
endif()

if(gabbro_mpi AND (GABBRO_BUILD_TESTS OR GABBRO_BUILD_TESTER))
  # Debian names each build after its MPI.
  set(names scalapack scalapack-mpich)
  if(MPI_CXX_INCLUDE_DIRS MATCHES "openmpi")
    set(names scalapack-openmpi scalapack)
  endif()
  find_library(GABBRO_SCALAPACK NAMES ${names} DOC "The ScaLAPACK that the tests and the tester compare with, or OFF")
endif()

# Lets a program in the build tree find libgabbro_scalapack with dlopen.
function(gabbro_let_open_drop_in target)
  if(TARGET gabbro_scalapack)
    add_dependencies(${target} gabbro_scalapack)
    set_property(TARGET ${target} APPEND PROPERTY BUILD_RPATH "$<TARGET_FILE_DIR:gabbro_scalapack>")
  endif()
endfunction()
