find_package(GTest REQUIRED)

# The oracle is the reference LAPACK, which Debian keeps in subfolders because an optimized one takes
# over the plain name. OpenBLAS, for one, lets a NaN pivot through.
find_library(GABBRO_REFERENCE_LAPACK lapack PATH_SUFFIXES lapack REQUIRED DOC "The LAPACK that the tests compare with")
find_library(GABBRO_REFERENCE_BLAS blas PATH_SUFFIXES blas REQUIRED DOC "The BLAS that the tests compare with")

add_executable(gabbro-tests arguments.cpp batched_lu.cpp cholesky.cpp instances.cpp large.cpp main.cpp products.cpp trsm.cpp)
target_include_directories(gabbro-tests PRIVATE . "${PROJECT_SOURCE_DIR}/perf")
target_link_libraries(gabbro-tests PRIVATE "${GABBRO_REFERENCE_LAPACK}" "${GABBRO_REFERENCE_BLAS}" gabbro::gabbro
                                           GTest::gtest Threads::Threads)
gabbro_set_warnings(gabbro-tests)

set(suites Arguments BatchedLu Cholesky Gemm Instances Large RankUpdate Trsm)
if(Kokkos_ENABLE_CUDA)
  target_sources(gabbro-tests PRIVATE "${PROJECT_SOURCE_DIR}/backends/cuda/graph_test.cpp")
  list(APPEND suites CudaGraph)
endif()
# A process to a suite, not to a test, since starting a GPU takes a second.
foreach(suite IN LISTS suites)
  add_test(NAME ${suite} COMMAND gabbro-tests "--gtest_filter=*${suite}/*:*${suite}.*")
  set_tests_properties(${suite} PROPERTIES FAIL_REGULAR_EXPRESSION "Running 0 tests")
endforeach()

if(GABBRO_BUILD_TESTER)
  include(tester.cmake)
endif()

# These two are written in double.
if("d" IN_LIST gabbro_precisions)
  add_library(gabbro_misuse OBJECT EXCLUDE_FROM_ALL misuse/misuse.cpp)
  target_link_libraries(gabbro_misuse PRIVATE gabbro::gabbro)
  add_test(NAME compile.misuse COMMAND "${CMAKE_COMMAND}" "-DBUILD_DIR=${PROJECT_BINARY_DIR}" "-DHAS_GPU=${Kokkos_ENABLE_CUDA}"
                                       -P "${CMAKE_CURRENT_SOURCE_DIR}/misuse/expect_errors.cmake")

  set(prefix "${CMAKE_CURRENT_BINARY_DIR}/installed")
  add_test(NAME compile.install COMMAND "${CMAKE_COMMAND}" --install "${PROJECT_BINARY_DIR}" --prefix "${prefix}")
  add_test(NAME compile.package
           COMMAND "${CMAKE_CTEST_COMMAND}" --build-and-test "${CMAKE_CURRENT_SOURCE_DIR}/package" package
                   --build-generator "${CMAKE_GENERATOR}"
                   --build-options "-DCMAKE_PREFIX_PATH=${prefix}" "-DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}"
                   --test-command application)
  set_tests_properties(compile.install PROPERTIES FIXTURES_SETUP installed)
  set_tests_properties(compile.package PROPERTIES FIXTURES_REQUIRED installed
                                                  PASS_REGULAR_EXPRESSION "info = 0, x\\(0\\) = 1.000000")
endif()
