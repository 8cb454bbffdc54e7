# Finds Kokkos, both for Gabbro's own build and for users of the installed package.

if(NOT TARGET Kokkos::kokkos)
  # Kokkos warns about compiler extensions unless a project has turned them off.
  if(NOT DEFINED CMAKE_CXX_EXTENSIONS)
    set(CMAKE_CXX_EXTENSIONS OFF)
  endif()
  find_package(Kokkos REQUIRED HINTS ${gabbro_kokkos_hint})
endif()

# Debian's Kokkos is part of Trilinos, and its target names an include folder that does not exist.
get_target_property(gabbro_kokkos_includes Kokkos::kokkos INTERFACE_INCLUDE_DIRECTORIES)
if(gabbro_kokkos_includes AND Kokkos_INCLUDE_DIRS AND "trilinos_kokkoscore" IN_LIST Kokkos_LIBRARIES)
  if(NOT EXISTS "${gabbro_kokkos_includes}/Kokkos_Core.hpp")
    set_target_properties(Kokkos::kokkos PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${Kokkos_INCLUDE_DIRS}")
  endif()
endif()
unset(gabbro_kokkos_includes)
