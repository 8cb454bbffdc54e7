# The Hamiltonian and the overlap matrix in PAIRS, from ELSI's tests, give their band energy.
include("${CMAKE_CURRENT_LIST_DIR}/solve.cmake")

solve(0 "\"solver\":\"HEGVDX\"" "${PAIRS}/elsi_H_real.mtx.gz" --mass "${PAIRS}/elsi_S_real.mtx.gz" --ev 112 --json)
expect(backward_error BETWEEN 0 1e-14)

# CMake has only whole numbers, so the energy is in units of 1e-14.
set(energy 0)
foreach(k RANGE 111)
  string(JSON value GET "${output}" eigenvalues ${k})
  if(NOT value MATCHES "^(-?[0-9]+)\\.([0-9]+)$")
    message(FATAL_ERROR "The eigenvalue ${value} is not a plain decimal")
  endif()
  string(SUBSTRING "${CMAKE_MATCH_2}00000000000000" 0 14 decimals)
  math(EXPR energy "${energy} + 2 * (${CMAKE_MATCH_1}${decimals})")
endforeach()
math(EXPR error "${energy} + 262288214509316000")
if(error LESS -10000 OR error GREATER 10000)
  message(SEND_ERROR "The energy is ${energy}e-14 but should be within 1e-10 of -2622.88214509316")
endif()
