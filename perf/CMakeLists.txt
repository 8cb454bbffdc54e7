add_subdirectory(peers)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(LAPACK REQUIRED)
if(NOT TARGET Kokkos::kokkoskernels)
  find_package(KokkosKernels 4 QUIET) # the peer of gabbro::team
endif()

# The command line and the output, which need no Kokkos.
add_library(gabbro_tester_text STATIC options.cpp report.cpp)
target_include_directories(gabbro_tester_text PUBLIC . "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(gabbro_tester_text PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
gabbro_set_warnings(gabbro_tester_text)

add_executable(gabbro-tester)
gabbro_add_unit(gabbro-tester harness *.cpp elsewhere/one_process.cpp EXCEPT "options|report")
gabbro_add_unit(gabbro-tester batched routines/*_batched.cpp routines/team_*.cpp)
gabbro_add_unit(gabbro-tester eig routines/heevd.cpp routines/hetrd.cpp)
gabbro_add_unit(gabbro-tester svd routines/gesvd.cpp routines/rank.cpp)
gabbro_add_unit(gabbro-tester small small/*.cpp)
gabbro_add_unit(gabbro-tester band band/*.cpp)
gabbro_add_unit(gabbro-tester dense routines/*.cpp EXCEPT "[a-z]*_batched|team_[a-z_]*|heevd|hetrd|gesvd|rank")
target_link_libraries(gabbro-tester PRIVATE gabbro_program gabbro_tester_text LAPACK::LAPACK
                                            $<TARGET_NAME_IF_EXISTS:gabbro_peers>
                                            $<TARGET_NAME_IF_EXISTS:gabbro_small_peers>
                                            $<TARGET_NAME_IF_EXISTS:gabbro_magma_peer>
                                            $<TARGET_NAME_IF_EXISTS:Kokkos::kokkoskernels>)
target_compile_definitions(gabbro-tester PRIVATE GABBRO_HAS_PEERS=$<TARGET_EXISTS:gabbro_peers>
                                                 GABBRO_HAS_SMALL_PEERS=$<TARGET_EXISTS:gabbro_small_peers>
                                                 GABBRO_HAS_MAGMA=$<TARGET_EXISTS:gabbro_magma_peer>
                                                 GABBRO_HAS_KOKKOS_KERNELS=$<TARGET_EXISTS:Kokkos::kokkoskernels>)
gabbro_set_warnings(gabbro-tester)

target_compile_definitions(gabbro-tester PRIVATE GABBRO_HAS_SPARSE=$<BOOL:${gabbro_sparse}>
                                                 GABBRO_HAS_SPARSE_PEERS=$<TARGET_EXISTS:gabbro_sparse_peers>
                                                 GABBRO_HAS_HYPRE=$<TARGET_EXISTS:gabbro_hypre_peer>)
if(gabbro_sparse)
  gabbro_add_unit(gabbro-tester sparse sparse/*.cpp)
  target_link_libraries(gabbro-tester PRIVATE gabbro::sparse $<TARGET_NAME_IF_EXISTS:gabbro_sparse_peers>
                                              $<TARGET_NAME_IF_EXISTS:gabbro_hypre_peer>)
endif()

target_compile_definitions(gabbro-tester PRIVATE GABBRO_HAS_MPI=$<BOOL:${gabbro_mpi}> GABBRO_HAS_SCALAPACK=$<BOOL:${GABBRO_SCALAPACK}>)
if(gabbro_mpi)
  gabbro_add_unit(gabbro-tester harness elsewhere/grid.cpp)
  target_link_libraries(gabbro-tester PRIVATE gabbro::mpi $<$<BOOL:${GABBRO_SCALAPACK}>:${GABBRO_SCALAPACK}> ${CMAKE_DL_LIBS})
  gabbro_let_open_drop_in(gabbro-tester)
endif()
