find_package(GTest REQUIRED)
find_package(Threads REQUIRED)
include(Register.cmake)
include_directories(. "${PROJECT_SOURCE_DIR}/perf") # for support/, and the tester's declarations of LAPACK

# The oracle is the reference LAPACK, which Debian keeps in subfolders because an optimized one takes
# over the plain name. OpenBLAS, for one, lets a NaN pivot through.
find_library(GABBRO_REFERENCE_LAPACK lapack PATH_SUFFIXES lapack REQUIRED DOC "The LAPACK that the tests compare with")
find_library(GABBRO_REFERENCE_BLAS blas PATH_SUFFIXES blas REQUIRED DOC "The BLAS that the tests compare with")

add_executable(gabbro-tests)
set(left_out "parallel_region")
if(NOT gabbro_gpu)
  string(APPEND left_out "|graphs")
endif()
if(NOT gabbro_mixed_precisions)
  string(APPEND left_out "|mixed")
endif()
if(NOT gabbro_letters MATCHES "[dc]")
  string(APPEND left_out "|in_kernel")
endif()
gabbro_add_unit(gabbro-tests runtime main.cpp runtime/*.cpp stress/*.cpp EXCEPT ${left_out})
gabbro_add_unit(gabbro-tests dense dense/*.cpp EXCEPT "${left_out}|eig|tridiagonal|svd|rank|spectra|band")
gabbro_add_unit(gabbro-tests eig dense/eig.cpp dense/tridiagonal.cpp dense/svd.cpp dense/rank.cpp dense/spectra.cpp)
gabbro_add_unit(gabbro-tests batched batched/*.cpp EXCEPT "${left_out}|spectral|band|in_kernel_solvers")
gabbro_add_unit(gabbro-tests spectral batched/spectral.cpp)
gabbro_add_unit(gabbro-tests band batched/band.cpp dense/band.cpp)
gabbro_add_unit(gabbro-tests distributed distributed/*.cpp)
gabbro_add_unit(gabbro-tests c interfaces/c/*.cpp)
target_link_libraries(gabbro-tests PRIVATE "${GABBRO_REFERENCE_LAPACK}" "${GABBRO_REFERENCE_BLAS}" gabbro_program
                                           GTest::gtest Threads::Threads)
gabbro_set_up_test_program(gabbro-tests)

if(gabbro_letters MATCHES "[dc]")
  gabbro_add_unit(gabbro-tests in_kernel batched/in_kernel_solvers.cpp)
  add_library(gabbro_test_kernels OBJECT support/kernels.cpp support/solver_kernels.cpp) # optimized as a user's are
  target_link_libraries(gabbro_test_kernels PRIVATE gabbro_program GTest::gtest)
  gabbro_set_warnings(gabbro_test_kernels)
  target_sources(gabbro-tests PRIVATE $<TARGET_OBJECTS:gabbro_test_kernels>)
endif()

set(absent "")
if(NOT "z" IN_LIST gabbro_precisions)
  list(APPEND absent ComplexArguments)
endif()
if(NOT gabbro_gpu)
  list(APPEND absent OffloadLarge)
endif()
gabbro_add_suites(gabbro-tests no_suite_is_left_out ABSENT ${absent} LARGE Large OffloadLarge WideOffsets
                  TINY Accesses Arguments BatchedForms CInterface CInterfaceBatches CInterfaceBlas CInterfaceFactorizations
                       CInterfaceStreams ComplexArguments Footprints Overlap ReflectorArguments SmallGraphs SolverArguments StdComplex
                  QUICK BandArguments BatchedBandArguments BatchedSpectralArguments Graphs Instances WrongPivots)
set(GABBRO_TEST_SPECTRA "" CACHE PATH "A folder of hard eigenproblems, in tridiagonal/ and pairs/")
if(GABBRO_TEST_SPECTRA)
  set_property(TEST Spectra APPEND PROPERTY ENVIRONMENT "GABBRO_TEST_SPECTRA=${GABBRO_TEST_SPECTRA}")
endif()
add_subdirectory(interfaces/c)
gabbro_add_script_test(layers quick layers.cmake "-DROOT=${PROJECT_SOURCE_DIR}")

if(GABBRO_BUILD_TESTER)
  include(perf/tester.cmake)
  gabbro_add_script_test(harness quick perf/harness.cmake "-DTESTER=$<TARGET_FILE:gabbro-tester>"
                         "-DTESTS=$<TARGET_FILE:gabbro-tests>" "-DLAUNCHER=${GABBRO_TEST_LAUNCHER}")
  if(gabbro_gpu)
    gabbro_share_gpu(harness quick)
  endif()
endif()

if(TARGET gabbro_lapack)
  add_subdirectory(interfaces/lapack)
endif()

if(TARGET gabbro_python)
  foreach(part linalg conventions sparse)
    gabbro_add_test(python.${part} full 0 " passed| skipped" "${gabbro_python_executable}" -B -m pytest -q -p no:cacheprovider
                    "${CMAKE_CURRENT_SOURCE_DIR}/interfaces/python/test_${part}.py")
    set_property(TEST python.${part} APPEND PROPERTY ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python")
  endforeach()
endif()

if(gabbro_sparse)
  add_subdirectory(sparse)
endif()
if(TARGET gabbro-solve AND "d" IN_LIST gabbro_precisions)
  add_subdirectory(tools/solve)
endif()

if(gabbro_mpi)
  add_subdirectory(distributed/mpi)
endif()

# The rest is written in double.
if(NOT "d" IN_LIST gabbro_precisions)
  return()
endif()

find_package(OpenMP QUIET COMPONENTS CXX)
if(Kokkos_ENABLE_OPENMP OR (TARGET OpenMP::OpenMP_CXX AND NOT gabbro_gpu AND NOT Kokkos_ENABLE_THREADS))
  add_executable(gabbro-region-tests)
  gabbro_add_unit(gabbro-region-tests runtime main.cpp runtime/parallel_region.cpp)
  target_compile_definitions(gabbro-region-tests PRIVATE HAS_SPARSE=$<BOOL:${gabbro_sparse}>)
  target_link_libraries(gabbro-region-tests PRIVATE gabbro_program GTest::gtest $<TARGET_NAME_IF_EXISTS:gabbro::sparse>
                                                    $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)
  gabbro_set_up_test_program(gabbro-region-tests)
  gabbro_add_suites(gabbro-region-tests no_region_suite_is_left_out QUICK ParallelRegion)
endif()

if(GABBRO_BUILD_EXAMPLES)
  get_directory_property(examples DIRECTORY "${PROJECT_SOURCE_DIR}/examples" BUILDSYSTEM_TARGETS)
  list(REMOVE_ITEM examples distributed_solve distributed_fortran) # which mpi/ starts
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
  include(package/routes.cmake)
endif()
