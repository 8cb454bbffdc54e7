# Runs COMMAND behind the launcher, and fails unless it exits with STATUS and prints something like PATTERN: on
# the standard output if STATUS is 0 or 1, and as a one-line error if it is 2.
cmake_minimum_required(VERSION 3.22)

if(DEFINED ENV{GABBRO_TEST_LAUNCHER})
  set(LAUNCHER "$ENV{GABBRO_TEST_LAUNCHER}")
endif()
separate_arguments(launcher UNIX_COMMAND "${LAUNCHER}")
execute_process(COMMAND ${launcher} ${COMMAND} RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE errors
                ECHO_OUTPUT_VARIABLE ECHO_ERROR_VARIABLE)

# A shortage of memory skips a test, unless something has failed or crashed. A program either passes over the cases that
# do not fit, or stops with status 1 and this as its reason.
set(shortage "(needs [0-9.]+ GiB of [a-z]+ memory[^\n]*)")
if(status STREQUAL "1")
  set(shortage "gabbro-[a-z-]+: ${shortage}")
endif()
if(status MATCHES "^[01]$" AND NOT output MATCHES "FAILED|failed" AND "${output}${errors}" MATCHES "${shortage}")
  message("This test is skipped: it ${CMAKE_MATCH_1}")
  return()
endif()

if(STATUS EQUAL 2)
  set(output "${errors}")
  set(PATTERN "gabbro-tester: [^\n]*${PATTERN}[^\n]*\n")
  if(NOT launcher) # which may add words of its own
    set(PATTERN "^${PATTERN}$")
  endif()
endif()
if(NOT status STREQUAL STATUS)
  message(FATAL_ERROR "The exit status is ${status} but should be ${STATUS}")
elseif(NOT output MATCHES "${PATTERN}")
  message(FATAL_ERROR "The output should be like '${PATTERN}'")
endif()
