# Runs each routine that the tester lists, beside LAPACK, so that a new one is tested without a line in every_routine.txt.
cmake_minimum_required(VERSION 3.22)

if(DEFINED ENV{GABBRO_TEST_LAUNCHER})
  set(LAUNCHER "$ENV{GABBRO_TEST_LAUNCHER}")
endif()
separate_arguments(launcher UNIX_COMMAND "${LAUNCHER}")
execute_process(COMMAND ${launcher} "${TESTER}" --list OUTPUT_VARIABLE routines COMMAND_ERROR_IS_FATAL ANY)
string(REGEX REPLACE "([a-z0-9_]+) [^\n]*" "\\1 -n 1 -n 40 -l\n\\1 -n 40 -U --layout row" lines "${routines}")
file(WRITE "${SCRIPT}" "${lines}")

set(COMMAND "${TESTER}" --script "${SCRIPT}" --precision ${PRECISIONS} --batch 10 --no-warmup)
set(STATUS 0)
set(PATTERN ok)
include("${CMAKE_CURRENT_LIST_DIR}/../run.cmake")
