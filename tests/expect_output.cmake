# Runs TESTER with ARGUMENTS, and fails unless it exits with STATUS and prints something like PATTERN.
execute_process(COMMAND "${TESTER}" ${ARGUMENTS} RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
# Kokkos' advice about OpenMP's settings is not the tester's output.
string(REGEX REPLACE "^(Kokkos::OpenMP[^\n]*\n( [^\n]*\n|\n)*)+" "" output "${output}")
if(NOT status STREQUAL STATUS OR NOT output MATCHES "${PATTERN}")
  message(FATAL_ERROR "Expected status ${STATUS} and '${PATTERN}', but got status ${status} and:\n${output}")
endif()
