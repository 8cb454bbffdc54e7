add_executable(gabbro-sparse-tests)
gabbro_add_unit(gabbro-sparse-tests sparse ../main.cpp *.cpp EXCEPT "fuzz_reader|misuse")
target_link_libraries(gabbro-sparse-tests PRIVATE "${GABBRO_REFERENCE_LAPACK}" "${GABBRO_REFERENCE_BLAS}" gabbro::sparse
                                                  gabbro_program GTest::gtest Threads::Threads)
gabbro_set_up_test_program(gabbro-sparse-tests)

gabbro_add_suites(gabbro-sparse-tests no_sparse_suite_is_left_out
                  TINY SparseArguments SparseCInterface
                  QUICK MarketFiles MarketReader SparseMatrices SparsePreconditioners SparseUpdates)

# Only Clang can link it. It takes the reader's sources, so that they are instrumented.
set(market "${PROJECT_SOURCE_DIR}/src/sparse/market")
add_executable(gabbro-fuzz-reader EXCLUDE_FROM_ALL fuzz_reader.cpp "${market}/lines.cpp" "${market}/numbers.cpp"
                                  "${market}/reader.cpp")
target_include_directories(gabbro-fuzz-reader PRIVATE "${PROJECT_SOURCE_DIR}/src" "${PROJECT_SOURCE_DIR}/backends")
target_link_libraries(gabbro-fuzz-reader PRIVATE ZLIB::ZLIB)
gabbro_set_warnings(gabbro-fuzz-reader)
if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  target_compile_options(gabbro-fuzz-reader PRIVATE ${sanitizers})
  target_link_options(gabbro-fuzz-reader PRIVATE ${sanitizers})
endif()
