# A library of its own, so that the dense one needs neither Kokkos Kernels nor zlib.
add_library(gabbro_sparse)
add_library(gabbro::sparse ALIAS gabbro_sparse)
set_target_properties(gabbro_sparse PROPERTIES EXPORT_NAME sparse VERSION ${PROJECT_VERSION} LINKER_LANGUAGE CXX
                                               SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_link_libraries(gabbro_sparse ${gabbro_kokkos_scope} gabbro::gabbro gabbro::kokkos_kernels PRIVATE ZLIB::ZLIB)
if(gabbro_kokkos_scope STREQUAL "INTERFACE") # Linking the target would bring a second Kokkos.
  target_link_libraries(gabbro_sparse PRIVATE $<TARGET_LINKER_FILE:gabbro>)
  add_dependencies(gabbro_sparse gabbro)
endif()

set(gabbro_library gabbro_sparse)
gabbro_add_objects(gabbro_sparse_core)
gabbro_add_unit(gabbro_sparse_core core checks.cpp preconditioners/fill.cpp preconditioners/graph.cpp market/*.cpp
                EXCEPT matrices)
target_link_libraries(gabbro_sparse_core PRIVATE gabbro::kokkos_kernels ZLIB::ZLIB)

set(without_values "structure|compressed|merging|product_pattern|aggregates")
foreach(backend host ${gabbro_gpu})
  gabbro_add_objects(gabbro_sparse_${backend})
  gabbro_add_unit(gabbro_sparse_${backend} patterns formats/structure.cpp formats/compressed.cpp formats/merging.cpp
                  formats/product_pattern.cpp multigrid/aggregates.cpp)
  target_link_libraries(gabbro_sparse_${backend} PRIVATE gabbro_${backend}_settings)
  foreach(letter IN LISTS gabbro_precisions)
    set(objects gabbro_sparse_${backend}_${letter})
    gabbro_add_objects(${objects})
    gabbro_add_unit(${objects} matrices formats/*.cpp preconditioners/*.cpp market/matrices.cpp
                    EXCEPT "${without_values}|fill|graph")
    gabbro_add_unit(${objects} solvers krylov/*.cpp lobpcg/*.cpp)
    gabbro_add_unit(${objects} multigrid multigrid/*.cpp batched/*.cpp EXCEPT "${without_values}")
    target_link_libraries(${objects} PRIVATE gabbro_${backend}_settings gabbro::kokkos_kernels)
    target_compile_definitions(${objects} PRIVATE GABBRO_PRECISION=${letter})
  endforeach()
endforeach()

set(c_interface "${PROJECT_SOURCE_DIR}/src/interfaces/c/sparse")
gabbro_add_unit(gabbro_sparse_core core "${c_interface}/handles.cpp")
foreach(letter IN LISTS gabbro_precisions)
  gabbro_add_objects(gabbro_sparse_c_${letter})
  gabbro_add_unit(gabbro_sparse_c_${letter} c "${c_interface}/*.cpp" EXCEPT handles)
  target_link_libraries(gabbro_sparse_c_${letter} PRIVATE gabbro::kokkos_kernels)
  gabbro_name_scalar(gabbro_sparse_c_${letter} ${letter})
endforeach()
