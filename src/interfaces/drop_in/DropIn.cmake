# Builds the drop-ins: shared libraries that have Gabbro under the names of another.

# A static Kokkos goes inside it, and so must be position independent.
set(gabbro_kokkos_type SHARED_LIBRARY)
set(gabbro_drop_in_obstacle "")
if(TARGET Kokkos::kokkoscore)
  get_target_property(gabbro_kokkos_type Kokkos::kokkoscore TYPE)
endif()
if(NOT CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
  set(gabbro_drop_in_obstacle "this system's libraries are not ELF files")
elseif(gabbro_kokkos_type STREQUAL "STATIC_LIBRARY")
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
    set(gabbro_drop_in_obstacle "Kokkos is static and was built without CMAKE_POSITION_INDEPENDENT_CODE")
  endif()
endif()

# Links some of Gabbro's libraries into a shared one that a program without Kokkos can load.
function(gabbro_link_whole target)
  find_package(Threads REQUIRED)
  if(BUILD_SHARED_LIBS AND gabbro_kokkos_type STREQUAL "STATIC_LIBRARY")
    # A shared Gabbro would look for its Kokkos in the program, so this takes Gabbro's objects instead.
    foreach(library IN LISTS ARGN)
      get_target_property(objects ${library} SOURCES)
      target_sources(${target} PRIVATE ${objects})
    endforeach()
    # Copied as it is, the list still says in which folder each imported target is known.
    get_target_property(libraries gabbro LINK_LIBRARIES)
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ${libraries})
  else()
    list(TRANSFORM ARGN REPLACE ".+" "$<BUILD_INTERFACE:\\0>")
    target_link_libraries(${target} PRIVATE ${ARGN})
  endif()
  target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:gabbro_headers> Threads::Threads)
endfunction()

# gabbro_add_drop_in(<name> SHARED <file>... SYMBOLS <file>... [MIXED <file>] OVER <library of Gabbro>... [USES <library>...])
# Makes libgabbro_<name> of some files that are compiled once, and some that are compiled for each precision.
function(gabbro_add_drop_in name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" MIXED "SHARED;SYMBOLS;OVER;USES")
  set(target gabbro_${name})
  add_library(${target} SHARED)
  add_library(gabbro::${target} ALIAS ${target})
  gabbro_add_unit(${target} process ${arg_SHARED} "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/*.cpp")
  gabbro_set_warnings(${target})
  foreach(letter IN LISTS gabbro_precisions)
    add_library(${target}_${letter} OBJECT)
    gabbro_add_unit(${target}_${letter} symbols ${arg_SYMBOLS})
    if(arg_MIXED AND letter IN_LIST gabbro_mixed_precisions)
      gabbro_add_unit(${target}_${letter} symbols ${arg_MIXED})
    endif()
    set_target_properties(${target}_${letter} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    gabbro_name_scalar(${target}_${letter} ${letter})
    target_link_libraries(${target}_${letter} PRIVATE gabbro_headers ${arg_USES})
    gabbro_set_warnings(${target}_${letter})
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${target}_${letter}>)
  endforeach()

  gabbro_link_whole(${target} ${arg_OVER})
  target_link_libraries(${target} PRIVATE ${arg_USES} ${CMAKE_DL_LIBS})

  # It shows nothing but the other library's names, and stays loaded since it finalizes Kokkos at exit.
  target_link_options(${target} PRIVATE "-Wl,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map" -Wl,--exclude-libs=ALL
                                        -Wl,-z,nodelete)
  if(gabbro_gpu) # A login node may lack the GPU's driver, which is needed only to run.
    target_link_options(${target} INTERFACE -Wl,--allow-shlib-undefined)
  endif()
endfunction()
