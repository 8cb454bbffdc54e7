add_executable(gabbro-sparse-tests ../main.cpp convergence.cpp eigenpairs.cpp market.cpp matrices.cpp
                                   preconditioners.cpp reader.cpp solvers.cpp)
target_include_directories(gabbro-sparse-tests PRIVATE ..)
target_link_libraries(gabbro-sparse-tests PRIVATE "${GABBRO_REFERENCE_LAPACK}" "${GABBRO_REFERENCE_BLAS}" gabbro::sparse
                                                  gabbro_memory GTest::gtest Threads::Threads)
gabbro_set_up_test_program(gabbro-sparse-tests)

set(listed_suites "")
gabbro_add_suites(gabbro-sparse-tests quick MarketFiles MarketReader SparseArguments SparseMatrices SparsePreconditioners)
gabbro_add_suites(gabbro-sparse-tests full SparseConvergence SparseEigenpairs SparseSolvers)
gabbro_add_test(no_sparse_suite_is_left_out quick 0 "Running 0 tests" $<TARGET_FILE:gabbro-sparse-tests>
                "--gtest_filter=-${listed_suites}")

# Only Clang can link it. It takes the reader's sources, so that they are instrumented.
set(market "${PROJECT_SOURCE_DIR}/src/market")
add_executable(gabbro-fuzz-reader EXCLUDE_FROM_ALL fuzz_reader.cpp "${market}/lines.cpp" "${market}/numbers.cpp"
                                  "${market}/reader.cpp" "${PROJECT_SOURCE_DIR}/src/core/host_memory.cpp")
target_include_directories(gabbro-fuzz-reader PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(gabbro-fuzz-reader PRIVATE ZLIB::ZLIB)
gabbro_set_warnings(gabbro-fuzz-reader)
if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  target_compile_options(gabbro-fuzz-reader PRIVATE ${sanitizers})
  target_link_options(gabbro-fuzz-reader PRIVATE ${sanitizers})
endif()

set(GABBRO_TEST_MATRICES "" CACHE PATH "A folder of Matrix Market files for gabbro-solve to be tested on")
if(NOT TARGET gabbro-solve OR NOT "d" IN_LIST gabbro_precisions)
  return()
endif()

function(gabbro_add_solve_test name script)
  add_test(NAME solve.${name}
           COMMAND "${CMAKE_COMMAND}" "-DSOLVE=$<TARGET_FILE:gabbro-solve>" "-DLAUNCHER=${GABBRO_TEST_LAUNCHER}"
                   "-DWORK=${CMAKE_CURRENT_BINARY_DIR}/${name}" "-DPRECISIONS=${gabbro_letters}" ${ARGN}
                   -P "${CMAKE_CURRENT_SOURCE_DIR}/${script}.cmake")
  gabbro_place_test(solve.${name} full)
endfunction()
foreach(script choices flags failures hard_systems)
  gabbro_add_solve_test(${script} ${script})
endforeach()

add_test(NAME solve.output COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/output.sh" "$<TARGET_FILE:gabbro-solve>"
                                   "${CMAKE_CURRENT_BINARY_DIR}/output")
gabbro_place_test(solve.output full)

if(GABBRO_TEST_MATRICES)
  file(GLOB files CONFIGURE_DEPENDS "${GABBRO_TEST_MATRICES}/*.mtx" "${GABBRO_TEST_MATRICES}/*.mtx.gz")
  list(FILTER files EXCLUDE REGEX "_(b|rhs[0-9]*)\\.mtx[^/]*$")
  if(NOT files)
    message(FATAL_ERROR "GABBRO_TEST_MATRICES is '${GABBRO_TEST_MATRICES}', but no matrix is there")
  endif()
  foreach(file IN LISTS files)
    get_filename_component(name "${file}" NAME)
    gabbro_add_solve_test(${name} file "-DFILE=${file}")
  endforeach()
endif()
