# What the tests of gabbro-solve share. Each works in its own folder, WORK.
cmake_minimum_required(VERSION 3.22)

file(REMOVE_RECURSE "${WORK}")
file(MAKE_DIRECTORY "${WORK}")
if(DEFINED ENV{GABBRO_TEST_LAUNCHER})
  set(LAUNCHER "$ENV{GABBRO_TEST_LAUNCHER}")
endif()
separate_arguments(launcher UNIX_COMMAND "${LAUNCHER}")

# matrix(<name> <the banner's last words> <line>...)
function(matrix name kind)
  list(JOIN ARGN "\n" lines)
  file(WRITE "${WORK}/${name}" "%%MatrixMarket matrix ${kind}\n${lines}\n")
endfunction()

# solve(<exit status> <pattern of the output or the errors> <argument>...), which leaves `output`.
function(solve expected pattern)
  execute_process(COMMAND ${launcher} "${SOLVE}" ${ARGN} WORKING_DIRECTORY "${WORK}" RESULT_VARIABLE status
                  OUTPUT_VARIABLE output ERROR_VARIABLE errors)
  if(NOT status STREQUAL expected OR NOT "${output}${errors}" MATCHES "${pattern}")
    message(SEND_ERROR "'${ARGN}' should exit with ${expected} and say '${pattern}', but it exits with ${status}:\n"
                       "${output}${errors}")
  endif()
  set(output "${output}" PARENT_SCOPE)
endfunction()

# expect(<key of the last JSON report>... BETWEEN <low> <high>)
function(expect)
  cmake_parse_arguments(arg "" "" BETWEEN ${ARGN})
  list(POP_FRONT arg_BETWEEN low high)
  string(JSON value GET "${output}" ${arg_UNPARSED_ARGUMENTS})
  if(NOT (value GREATER_EQUAL low AND value LESS_EQUAL high))
    message(SEND_ERROR "${arg_UNPARSED_ARGUMENTS} is '${value}' but should be from ${low} to ${high}:\n${output}")
  endif()
endfunction()

# Each entry of x.mtx must be within 1e-9 of a whole number from 1 up.
function(expect_x)
  file(STRINGS "${WORK}/x.mtx" values)
  list(POP_FRONT values banner sizes)
  foreach(value whole IN ZIP_LISTS values ARGN)
    math(EXPR below "${whole} - 1")
    if(NOT (value GREATER ${below}.999999999 AND value LESS ${whole}.000000001))
      message(SEND_ERROR "x is ${values} but should be ${ARGN}")
    endif()
  endforeach()
  file(REMOVE "${WORK}/x.mtx")
endfunction()
