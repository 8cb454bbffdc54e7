# libgabbro_lapack: Gabbro under the names of the Fortran LAPACK.

# A static Kokkos goes inside it, and so must be position independent.
set(kokkos_type SHARED_LIBRARY)
set(obstacle "")
if(TARGET Kokkos::kokkoscore)
  get_target_property(kokkos_type Kokkos::kokkoscore TYPE)
endif()
if(NOT CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
  set(obstacle "this system's libraries are not ELF files")
elseif(kokkos_type STREQUAL "STATIC_LIBRARY")
  get_target_property(is_imported Kokkos::kokkoscore IMPORTED)
  get_target_property(is_movable Kokkos::kokkoscore POSITION_INDEPENDENT_CODE)
  if(is_imported)
    get_target_property(archive Kokkos::kokkoscore LOCATION)
    execute_process(COMMAND "${CMAKE_LINKER}" -shared --defsym=__dso_handle=0 --whole-archive "${archive}" -o trial.so
                    WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" ERROR_VARIABLE errors OUTPUT_QUIET)
    string(FIND "${errors}" "-fPIC" position)
    string(COMPARE EQUAL ${position} -1 is_movable)
  endif()
  if(NOT is_movable)
    set(obstacle "Kokkos is static and was built without CMAKE_POSITION_INDEPENDENT_CODE")
  endif()
endif()
if(obstacle AND GABBRO_BUILD_LAPACK STREQUAL "AUTO")
  message(STATUS "libgabbro_lapack is left out, since ${obstacle}")
  return()
elseif(obstacle)
  message(FATAL_ERROR "GABBRO_BUILD_LAPACK is on, but ${obstacle}")
endif()

add_library(gabbro_lapack SHARED)
set(shared_by_precisions environment lookup process routine) # Every other source defines symbols.
list(TRANSFORM shared_by_precisions APPEND .cpp OUTPUT_VARIABLE sources)
list(JOIN shared_by_precisions "|" left_out)
gabbro_add_unit(gabbro_lapack process ${sources})
target_include_directories(gabbro_lapack PRIVATE "${PROJECT_SOURCE_DIR}/backends")
add_library(gabbro::gabbro_lapack ALIAS gabbro_lapack)
gabbro_set_warnings(gabbro_lapack)
foreach(letter IN LISTS gabbro_precisions)
  add_library(gabbro_lapack_${letter} OBJECT)
  gabbro_add_unit(gabbro_lapack_${letter} symbols *.cpp EXCEPT "${left_out}|mixed")
  if(letter IN_LIST gabbro_mixed_precisions)
    gabbro_add_unit(gabbro_lapack_${letter} symbols mixed.cpp)
  endif()
  set_target_properties(gabbro_lapack_${letter} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  gabbro_name_scalar(gabbro_lapack_${letter} ${letter})
  target_link_libraries(gabbro_lapack_${letter} PRIVATE gabbro_headers)
  gabbro_set_warnings(gabbro_lapack_${letter})
  target_sources(gabbro_lapack PRIVATE $<TARGET_OBJECTS:gabbro_lapack_${letter}>)
endforeach()

find_package(Threads REQUIRED)
if(BUILD_SHARED_LIBS AND kokkos_type STREQUAL "STATIC_LIBRARY")
  # A shared Gabbro would look for its Kokkos in the program, so this takes Gabbro's objects instead.
  get_target_property(objects gabbro SOURCES)
  get_target_property(libraries gabbro LINK_LIBRARIES)
  target_sources(gabbro_lapack PRIVATE ${objects})
  # Copied as it is, the list still says in which folder each imported target is known.
  set_property(TARGET gabbro_lapack APPEND PROPERTY LINK_LIBRARIES ${libraries})
  target_link_libraries(gabbro_lapack PRIVATE $<BUILD_INTERFACE:gabbro_headers> Threads::Threads ${CMAKE_DL_LIBS})
else()
  target_link_libraries(gabbro_lapack PRIVATE gabbro Threads::Threads ${CMAKE_DL_LIBS})
endif()

# It shows nothing but LAPACK's names, and stays loaded since it finalizes Kokkos at exit.
target_link_options(gabbro_lapack PRIVATE "-Wl,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map"
                                          -Wl,--exclude-libs=ALL -Wl,-z,nodelete)
if(gabbro_gpu) # A login node may lack the GPU's driver, which is needed only to run.
  target_link_options(gabbro_lapack INTERFACE -Wl,--allow-shlib-undefined)
endif()

# The file has no version in its name, since Kokkos' nvcc_wrapper takes a *.so.N out of its place on the link line, and the
# program's own LAPACK would then get every call. A symbolic link serves the programs that ask for libgabbro_lapack.so.0.
add_custom_command(TARGET gabbro_lapack POST_BUILD VERBATIM
                   COMMAND "${CMAKE_COMMAND}" -E create_symlink $<TARGET_FILE_NAME:gabbro_lapack> $<TARGET_FILE:gabbro_lapack>.0)
