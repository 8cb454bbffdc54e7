find_package(GTest REQUIRED)
find_package(Threads REQUIRED)
include(Register.cmake)

# The oracle is the reference LAPACK, which Debian keeps in subfolders because an optimized one takes
# over the plain name. OpenBLAS, for one, lets a NaN pivot through.
find_library(GABBRO_REFERENCE_LAPACK lapack PATH_SUFFIXES lapack REQUIRED DOC "The LAPACK that the tests compare with")
find_library(GABBRO_REFERENCE_BLAS blas PATH_SUFFIXES blas REQUIRED DOC "The BLAS that the tests compare with")

add_executable(gabbro-tests accesses.cpp arguments.cpp batched_blas.cpp batched_cholesky.cpp batched_forms.cpp batched_lu.cpp
                            batched_pivoted.cpp batched_qr.cpp cholesky.cpp helpers.cpp instances.cpp inverses.cpp large.cpp
                            ldl.cpp least_squares.cpp lu.cpp main.cpp multi.cpp norms.cpp offload.cpp overlap.cpp products.cpp
                            qr.cpp reductions.cpp reflector_arguments.cpp solver_arguments.cpp structured_products.cpp trsm.cpp
                            wrong_pivots.cpp stress/endurance.cpp stress/failures.cpp stress/properties.cpp)
target_include_directories(gabbro-tests PRIVATE .)
target_link_libraries(gabbro-tests PRIVATE "${GABBRO_REFERENCE_LAPACK}" "${GABBRO_REFERENCE_BLAS}" gabbro_memory
                                           GTest::gtest Threads::Threads)
gabbro_set_up_test_program(gabbro-tests)

# A process to a suite, not to a test, since starting a GPU takes a second.
function(gabbro_add_suites program size)
  foreach(suite IN LISTS ARGN)
    gabbro_add_test(${suite} ${size} 0 "Running [1-9]" $<TARGET_FILE:${program}> "--gtest_filter=${suite}/*:${suite}.*")
    string(APPEND listed_suites ":${suite}/*:${suite}.*")
  endforeach()
  set(listed_suites "${listed_suites}" PARENT_SCOPE)
endfunction()
gabbro_add_suites(gabbro-tests quick Accesses Arguments BatchedForms Instances ReflectorArguments SolverArguments)
gabbro_add_suites(gabbro-tests quick Footprints Overlap WrongPivots)
add_subdirectory(c)
gabbro_add_suites(gabbro-tests quick CInterface CInterfaceStreams)
if("z" IN_LIST gabbro_precisions)
  gabbro_add_suites(gabbro-tests quick ComplexArguments)
endif()
gabbro_add_suites(gabbro-tests full BatchedBlas BatchedCholesky BatchedLu BatchedPivoted BatchedQr Cholesky Gemm Helpers Inverses Ldl
                  LeastSquares Lu Multi MultiMatrix Norms Offload OffloadMemory Qr RankUpdate Reductions StructuredProducts Trsm)
gabbro_add_suites(gabbro-tests full Endurance Failures Properties)
if(gabbro_mixed_precisions)
  target_sources(gabbro-tests PRIVATE mixed.cpp)
  gabbro_add_suites(gabbro-tests full Mixed)
endif()
if(gabbro_letters MATCHES "[dc]")
  add_library(gabbro_test_kernels OBJECT support/kernels.cpp) # optimized as a user's would be
  target_link_libraries(gabbro_test_kernels PRIVATE gabbro_memory GTest::gtest)
  gabbro_set_warnings(gabbro_test_kernels)
  target_sources(gabbro-tests PRIVATE in_kernel.cpp $<TARGET_OBJECTS:gabbro_test_kernels>)
  gabbro_add_suites(gabbro-tests full InKernel)
endif()
gabbro_add_suites(gabbro-tests large Large WideOffsets)
if(gabbro_gpu)
  target_sources(gabbro-tests PRIVATE graphs.cpp)
  gabbro_add_suites(gabbro-tests quick Graphs)
  gabbro_add_suites(gabbro-tests large OffloadLarge)
endif()
gabbro_add_test(no_suite_is_left_out quick 0 "Running 0 tests" $<TARGET_FILE:gabbro-tests> "--gtest_filter=-${listed_suites}")

if(GABBRO_BUILD_TESTER)
  include(tester.cmake)
  gabbro_add_script_test(harness quick harness.cmake "-DTESTER=$<TARGET_FILE:gabbro-tester>"
                         "-DTESTS=$<TARGET_FILE:gabbro-tests>" "-DLAUNCHER=${GABBRO_TEST_LAUNCHER}")
  if(gabbro_gpu)
    gabbro_share_gpu(harness quick)
  endif()
endif()

if(TARGET gabbro_lapack)
  add_subdirectory(lapack)
endif()

if(gabbro_sparse)
  add_subdirectory(sparse)
endif()

if(gabbro_mpi)
  add_subdirectory(mpi)
endif()

# The rest is written in double.
if(NOT "d" IN_LIST gabbro_precisions)
  return()
endif()

find_package(OpenMP QUIET COMPONENTS CXX)
if(Kokkos_ENABLE_OPENMP OR (TARGET OpenMP::OpenMP_CXX AND NOT gabbro_gpu AND NOT Kokkos_ENABLE_THREADS))
  add_executable(gabbro-region-tests main.cpp parallel_region.cpp)
  target_compile_definitions(gabbro-region-tests PRIVATE HAS_SPARSE=$<BOOL:${gabbro_sparse}>)
  target_link_libraries(gabbro-region-tests PRIVATE gabbro_memory GTest::gtest $<TARGET_NAME_IF_EXISTS:gabbro::sparse>
                                                    $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)
  gabbro_set_up_test_program(gabbro-region-tests)
  gabbro_add_suites(gabbro-region-tests quick ParallelRegion)
endif()

if(GABBRO_BUILD_EXAMPLES)
  get_directory_property(examples DIRECTORY "${PROJECT_SOURCE_DIR}/examples" BUILDSYSTEM_TARGETS)
  list(REMOVE_ITEM examples distributed_solve) # which mpi/ starts
  foreach(example IN LISTS examples)
    gabbro_add_test(example.${example} quick 0 "." $<TARGET_FILE:${example}>)
  endforeach()
endif()

function(gabbro_add_misuse name source)
  add_library(gabbro_${name} OBJECT EXCLUDE_FROM_ALL ${source})
  target_link_libraries(gabbro_${name} PRIVATE gabbro_headers ${ARGN})
  gabbro_add_script_test(compile.${name} full misuse/expect_errors.cmake "-DBUILD_DIR=${PROJECT_BINARY_DIR}"
                         -DTARGET=gabbro_${name} "-DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}/${source}" "-DHAS_GPU=${gabbro_gpu}")
  set_tests_properties(compile.${name} PROPERTIES RESOURCE_LOCK build_tree)
endfunction()
gabbro_add_misuse(misuse misuse/misuse.cpp)
if(gabbro_sparse)
  gabbro_add_misuse(sparse_misuse sparse/misuse.cpp gabbro::kokkos_kernels)
endif()

add_subdirectory(manual)

if(GABBRO_INSTALL AND PROJECT_IS_TOP_LEVEL)
  include(packages.cmake)
endif()
