# Runs one of the reference test programs with the drop-in preloaded. Fails if any of its tests does, or unless
# Gabbro's own counts show that each of ROUTINES was reached, and reached PLACE.
#
# With ORDERS, the program gets those in place of its own sizes, and tests only the paths that match PATHS.
cmake_minimum_required(VERSION 3.22)

file(REMOVE_RECURSE "${WORK}")
file(READ "${INPUT}" input)
if(ORDERS)
  list(LENGTH ORDERS count)
  list(JOIN ORDERS " " orders)
  string(REGEX REPLACE "\n[0-9]+ +(Number of values of [MN]|NUMBER OF VALUES OF N)\n[^\n]*" "\n${count}\n${orders}" input "${input}")
  # svd.in has one count for both M and N, which it takes in pairs. These give a wide matrix and a tall one.
  list(REVERSE ORDERS)
  list(JOIN ORDERS " " reversed)
  string(REGEX REPLACE "\n[0-9 ]+Values of N\n[0-9]+ +Number of parameter values\n" "\n${reversed}\n1\n" input "${input}")
  set(blocks "\n1\n20\n1")
  if(PATHS MATCHES "QR") # With only one block size, these paths of LAPACK 3.12 fail on the reference itself.
    set(blocks "\n2\n20 20\n1 1")
  endif()
  string(REGEX REPLACE "\n[0-9]+ +Number of values of NB\n[^\n]*\n[^\n]*" "${blocks}" input "${input}")
  string(REGEX REPLACE "\n([SDCZ](${PATHS}) )" "\n keep\\1" input "${input}")
  string(REGEX REPLACE "\n[SDCZ][A-Z][A-Z0-9][^\n]*" "" input "${input}")
  string(REPLACE "\n keep" "\n" input "${input}")
endif()
file(WRITE "${WORK}/input" "${input}")

if(DEFINED ENV{GABBRO_TEST_LAUNCHER})
  set(LAUNCHER "$ENV{GABBRO_TEST_LAUNCHER}")
endif()
separate_arguments(launcher UNIX_COMMAND "${LAUNCHER}")
# The launcher may preload a library of its own, as an emulator does.
execute_process(COMMAND ${launcher} sh -c [[LD_PRELOAD="$0 $LD_PRELOAD" LD_LIBRARY_PATH="$1:$LD_LIBRARY_PATH" exec env "$2" "$3" "$4"]]
                        "${DROP_IN}" "${REFERENCE}" GABBRO_LAPACK_THRESHOLD=${THRESHOLD} GABBRO_LAPACK_LOG=counts "${PROGRAM}"
                WORKING_DIRECTORY "${WORK}" INPUT_FILE "${WORK}/input" RESULT_VARIABLE status OUTPUT_VARIABLE output
                ERROR_VARIABLE output)
file(GLOB summaries "${WORK}/*.out") # The programs of the BLAS write to a file.
foreach(summary IN LISTS summaries)
  file(READ "${summary}" text)
  string(APPEND output "${text}")
endforeach()
message("${output}")

string(TOLOWER "${output}" output)
if(NOT status EQUAL 0 OR NOT output MATCHES "end of tests")
  message(FATAL_ERROR "The program did not finish; its status is ${status}")
elseif(output MATCHES "fail|\\*\\*\\*|suspect|not attempted|not recognized")
  message(FATAL_ERROR "The program reports '${CMAKE_MATCH_0}'")
elseif(NOT output MATCHES "passed the tests of (the error |error-)exits" AND NOT INPUT MATCHES "sg\\.in$") # That path has none.
  message(FATAL_ERROR "The error exits were not tested")
endif()

include("${CMAKE_CURRENT_LIST_DIR}/../counts.cmake")
