# run.cmake's own tests: the launcher, and skipping when memory is short.
cmake_minimum_required(VERSION 3.22)

if(DEFINED ENV{GABBRO_TEST_LAUNCHER})
  set(LAUNCHER "$ENV{GABBRO_TEST_LAUNCHER}")
endif()

# Runs a command line that should succeed. `prefix` is put before the real launcher.
function(expect verdict pattern prefix)
  set(ENV{GABBRO_TEST_LAUNCHER} "${prefix} ${LAUNCHER}")
  execute_process(COMMAND "${CMAKE_COMMAND}" "-DCOMMAND=${ARGN}" -DSTATUS=0 -DPATTERN=.
                          -P "${CMAKE_CURRENT_LIST_DIR}/../run.cmake"
                  RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
  set(actual passes)
  if(output MATCHES "This test is skipped: ")
    set(actual skips)
  elseif(NOT status EQUAL 0)
    set(actual fails)
  endif()
  if(NOT actual STREQUAL verdict OR NOT output MATCHES "${pattern}")
    message(SEND_ERROR "'${prefix} ${ARGN}' ${actual}, but '${verdict}' and '${pattern}' were expected:\n${output}")
  endif()
endfunction()

expect(passes "^before .*potrf" "echo before" "${TESTER}" potrf)
expect(fails "exit status is 1" "false" "${TESTER}" --list)
expect(skips "needs 0.50 GiB of [a-z]+ memory, but 0.25 GiB are available" "env GABBRO_TEST_MEMORY=0.25" "${TESTS}")
expect(skips "but 0.00 GiB are available" "env GABBRO_TEST_MEMORY=0" "${TESTER}" potrf -n 2000)
expect(skips "needs [0-9]+.[0-9]+ GiB" "" "${TESTER}" potrf -n 10000000)
expect(fails "failed.*needs" "" "${TESTER}" potrf -n 5 -n 10000000 --matrix zero)
expect(fails "must be a number of GiB" "env GABBRO_TEST_MEMORY=plenty" "${TESTER}" potrf -n 5)

# A crash is a failure, whatever was said of memory before it.
set(said "needs 9.00 GiB of host memory, but 1.00 GiB are available")
expect(fails "exit status is" "" sh -c "echo gabbro-tests: ${said} && kill -SEGV $$")
expect(fails "exit status is 1" "" sh -c "echo ${said} && exit 1")
