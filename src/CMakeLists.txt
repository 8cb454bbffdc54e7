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
gabbro_write_fortran_module("${CMAKE_CURRENT_SOURCE_DIR}/gabbro.h" gabbro.f90.in "${PROJECT_BINARY_DIR}/include/gabbro.f90")

add_library(gabbro_headers INTERFACE)
target_include_directories(gabbro_headers INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}/include")
target_link_libraries(gabbro_headers INTERFACE Kokkos::kokkos)

# Each backend compiles these, once for each scalar.
set(algorithms
    batched/cholesky.cpp batched/cholesky_lanes.cpp batched/copy.cpp batched/interleaved_product.cpp
    batched/interleaved_solve.cpp batched/least_squares.cpp batched/lu.cpp
    batched/lu_lanes.cpp batched/pivoted.cpp batched/pivoted_lanes.cpp batched/pivoted_panels.cpp batched/pivoted_teams.cpp
    batched/product.cpp batched/product_lanes.cpp batched/reflect.cpp batched/routines.cpp batched/solve.cpp
    batched/solve_lanes.cpp batched/swaps.cpp batched/teams.cpp
    blas/gemm.cpp blas/gemv.cpp blas/halves.cpp blas/split.cpp blas/trsm.cpp blas/trsv.cpp
    cholesky/cholesky.cpp cholesky/standard_form.cpp grid/cholesky.cpp grid/deal.cpp grid/gemm.cpp grid/panels.cpp
    grid/trsm.cpp helpers/add.cpp helpers/norms.cpp
    inverse/condition.cpp inverse/inverse.cpp ldl/factor.cpp ldl/solve.cpp lu/lu.cpp lu/panel.cpp
    lu/swaps.cpp offload/cholesky.cpp offload/lu.cpp offload/trsm.cpp
    qr/block.cpp qr/least_squares.cpp qr/panel.cpp qr/qr.cpp reduce/bidiagonal.cpp reduce/hessenberg.cpp)
list(TRANSFORM algorithms PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/")
set(gabbro_algorithms ${algorithms} PARENT_SCOPE)

add_library(gabbro)
add_library(gabbro::gabbro ALIAS gabbro)
gabbro_add_objects(gabbro_core c/queue.cpp core/checks.cpp core/host_memory.cpp core/overlap.cpp core/version.cpp grid/checks.cpp
                   helpers/print.cpp schedule/bytes.cpp)
foreach(letter IN LISTS gabbro_precisions)
  gabbro_add_objects(gabbro_c_${letter} c/dense.cpp c/strided.cpp)
  target_compile_definitions(gabbro_c_${letter} PRIVATE GABBRO_PRECISION=${letter}
                                                        GABBRO_IS_COMPLEX=$<IN_LIST:${letter},c$<SEMICOLON>z>)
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
