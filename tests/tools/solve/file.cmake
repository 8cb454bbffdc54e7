# gabbro-solve on one FILE of GABBRO_TEST_MATRICES. A.mtx goes with A_b.mtx or A_rhs1.mtx, if there is one.
include("${CMAKE_CURRENT_LIST_DIR}/solve.cmake")

string(REGEX REPLACE "\\.mtx(\\.gz)?$" "" stem "${FILE}")
get_filename_component(name "${stem}" NAME)
file(GLOB rhs "${stem}_b.mtx*" "${stem}_rhs1.mtx*")
file(STRINGS "${FILE}" banner LIMIT_COUNT 1)
if(banner MATCHES " complex " AND NOT PRECISIONS MATCHES "z")
  message("This test is skipped: it needs complex double")
elseif(name STREQUAL "plsk1919") # skew-symmetric, of odd order
  solve(1 "\"status\":\"singular\"" "${FILE}" --json)
else()
  solve(0 "\"status\":\"solved\"" "${FILE}" ${rhs} --json -o x.mtx)
  if(name STREQUAL "illc1033")
    expect(residual BETWEEN 0.7521578685 0.7521578695)
  elseif(NOT output MATCHES "\"structure\":\"tall\"")
    expect(backward_error BETWEEN 0 1e-12)
  endif()
endif()
