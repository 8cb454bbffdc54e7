# Runs one of ScaLAPACK's own test programs with the drop-in preloaded. Fails if any of its tests does, or unless
# Gabbro's own counts show that each of ROUTINES was reached, and reached PLACE.
cmake_minimum_required(VERSION 3.22)

file(REMOVE_RECURSE "${WORK}")
get_filename_component(name "${INPUT}" NAME)
configure_file("${INPUT}" "${WORK}/${name}" COPYONLY)

execute_process(COMMAND ${START} env "LD_PRELOAD=${DROP_IN}" GABBRO_LAPACK_THRESHOLD=0 GABBRO_LAPACK_LOG=counts "${PROGRAM}"
                WORKING_DIRECTORY "${WORK}" RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
message("${output}")

string(TOLOWER "${output}" output)
if(name STREQUAL "QR.dat") # It asks for 32 trapezoidal factorizations of tall matrices, which do not exist.
  string(REPLACE " 32 tests skipped" "" output "${output}")
endif()
if(NOT status EQUAL 0 OR NOT output MATCHES "end of tests")
  message(FATAL_ERROR "The program did not finish; its status is ${status}")
elseif(output MATCHES "[1-9][0-9]* tests (completed and failed|skipped)|failed\n|check: [a-z0-9]+ +failed|error:|memory overwrite|gabbro_scalapack:|\\*\\*\\* *error")
  message(FATAL_ERROR "The program reports '${CMAKE_MATCH_0}'")
elseif(NOT output MATCHES "[1-9][0-9]* tests completed and passed|computational check: p[a-z]+ +passed")
  message(FATAL_ERROR "No test has passed")
endif()

include("${CMAKE_CURRENT_LIST_DIR}/../counts.cmake")
