# gabbro-tester's own tests. Its residuals cost O(n^2), so they also check the sizes that split.

function(gabbro_add_tester_test name status pattern)
  gabbro_add_test(tester.${name} quick ${status} "${pattern}" $<TARGET_FILE:gabbro-tester> ${ARGN})
endfunction()

function(gabbro_add_tester_script name size file)
  gabbro_add_test(tester.${name} ${size} 0 "ok" $<TARGET_FILE:gabbro-tester> --script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${file}"
                  --precision ${gabbro_letters} --no-warmup ${ARGN})
endfunction()

add_test(NAME tester.listed
         COMMAND "${CMAKE_COMMAND}" "-DTESTER=$<TARGET_FILE:gabbro-tester>" -DPRECISIONS=${gabbro_letters}
                 "-DSCRIPT=${CMAKE_CURRENT_BINARY_DIR}/listed.txt" "-DLAUNCHER=${GABBRO_TEST_LAUNCHER}"
                 -P "${CMAKE_CURRENT_LIST_DIR}/listed.cmake")
gabbro_place_test(tester.listed quick)
gabbro_add_tester_script(every_routine quick every_routine.txt)
# A peer gets no time unless its results pass Gabbro's check.
gabbro_add_tester_script(lapack_peers quick every_routine.txt --lapack)
set_tests_properties(tester.lapack_peers PROPERTIES FAIL_REGULAR_EXPRESSION "'lapack' has no time")
gabbro_add_tester_script(elsewhere quick elsewhere.txt)
gabbro_add_tester_script(every_kernel quick every_kernel.txt)
gabbro_add_tester_script(smallest tiny smallest.txt)
if(gabbro_gpu)
  gabbro_add_tester_script(split_sizes large split_sizes_gpu.txt)
else()
  gabbro_add_tester_script(split_sizes large split_sizes_host.txt)
endif()

gabbro_add_tester_test(version 0 "^Gabbro ${PROJECT_VERSION}\nKokkos: [3-9].*Backend: .*architecture: .*large GEMM: " --version)
gabbro_add_tester_test(ranges 0 " 10 +7 +2 [^\n]*ok\n +20 +7 +4 [^\n]*ok\n +5 +5 +5 [^\n]*ok\n +5 +5 +5 [^\n]*ok\n$"
                       gemm -n 10:25:10,7,2:64:x2 -N 5 --range 5)
gabbro_add_tester_test(switches 0 "side right, uplo upper, op C, diag unit" trsm -n 9 -SR -U -C -DU -c)
gabbro_add_tester_test(json 0 "^{\"routine\":\"posv\".*\"nrhs\":3,.*\"lapack_ratio\":.*\"status\":\"ok\"}\n$"
                       posv -n 9 --nrhs 3 -l --json)
gabbro_add_tester_test(stage_times 0 "\"stages_ms\":{\"standard_form\":0.0,\"reduce\":[0-9.]*[1-9].*\"chase\":[0-9.]*[1-9]"
                       heevd -n 70 --stages 2 --stage-times --json)
gabbro_add_tester_test(list 0 "getrf_nopiv_batched .*potrf " --list)
gabbro_add_tester_test(help 0 "--nrhs.*-SL -SR" --help)
gabbro_add_tester_test(fails_on_residual 1 "failed" potrf -n 50 --tol 1e-9)
gabbro_add_tester_test(fails_on_info 1 "failed \\(info 1\\)" potrf -n 50 --matrix zero)

function(gabbro_add_usage_test name pattern)
  gabbro_add_tester_test(refuses_${name} 2 "${pattern}" ${ARGN})
endfunction()
gabbro_add_usage_test(no_routine "name a routine")
gabbro_add_usage_test(routine "no routine 'portf'" portf)
gabbro_add_usage_test(flag "--fast" potrf --fast)
gabbro_add_usage_test(size "'1e3' is not a whole number" potrf -n 1e3)
gabbro_add_usage_test(negative_size "'-5' is not a whole number" potrf -n -5)
gabbro_add_usage_test(step "never gets from 1 to 9" potrf -n 1:9:0)
gabbro_add_usage_test(shape "square" potrf -n 4,5)
gabbro_add_usage_test(precision "--precision" potrf --precision q)
gabbro_add_usage_test(layout "batched" potrf --layout pointers)
gabbro_add_usage_test(matrix "--matrix" potrf --matrix rand_geo)
gabbro_add_usage_test(condition "--cond" potrf --cond 0.5)
gabbro_add_usage_test(fraction "--fraction must be" heevdx --fraction 1.5)
gabbro_add_usage_test(stages "--stages is for these routines" potrf --stages 2)
gabbro_add_usage_test(bandwidth "--bandwidth is for these routines" gtsv --bandwidth 2)
gabbro_add_usage_test(band_matrix "must be rands or rands_dominant" gtsv -n 9 --matrix svd)
gabbro_add_usage_test(offload "--offload is for these routines" sytrf --offload)
gabbro_add_usage_test(budget "--memory-budget: '2GB'" potrf --memory-budget 2GB)
gabbro_add_usage_test(grid "--grid: '4' is not like 2x3" potrf --grid 4)
gabbro_add_usage_test(block "--nb needs" potrf --nb 64)
gabbro_add_usage_test(script "cannot be read" --script no-such-file)

if(gabbro_sparse)
  gabbro_add_tester_script(sparse quick sparse.txt)
  gabbro_add_tester_script(smallest_sparse tiny smallest_sparse.txt)
  set(file "${CMAKE_CURRENT_BINARY_DIR}/indefinite.mtx")
  file(WRITE "${file}" "%%MatrixMarket matrix array real symmetric\n2 2\n1\n2\n1\n")
  gabbro_add_tester_test(file 0 " 2 [^\n]*ok\n$" sysv --matrix "${file}")
  gabbro_add_tester_test(file_as_it_is 1 "failed \\(info 2\\)" potrf --matrix "${file}")
  gabbro_add_usage_test(file_size "is 2 x 2, but the routine needs 3 x 3" getrf -n 3 --matrix "${file}")
  gabbro_add_usage_test(file "no-such.mtx: it cannot be opened" getrf --matrix no-such.mtx)
endif()

gabbro_add_tester_test(label 0 "\"label\":\"first\"" potrf -n 9 --json --label first)

# The system's Python comes first, since that is the one for which a distribution installs matplotlib.
find_program(GABBRO_PYTHON python3 HINTS /usr/bin DOC "Runs the tests of perf/benchmark, or OFF")
if(GABBRO_PYTHON)
  execute_process(COMMAND "${GABBRO_PYTHON}" -c "import dataclasses" RESULT_VARIABLE is_too_old ERROR_QUIET)
endif()
if(GABBRO_PYTHON AND NOT is_too_old)
  set(tester "")
  if(gabbro_sparse AND gabbro_mpi AND gabbro_letters MATCHES "^....$")
    set(tester $<TARGET_FILE:gabbro-tester>)
  endif()
  add_test(NAME benchmark COMMAND "${CMAKE_COMMAND}" -E env "GABBRO_TESTER=${tester}" PYTHONDONTWRITEBYTECODE=1
                                  "${GABBRO_PYTHON}" "${CMAKE_CURRENT_LIST_DIR}/test_benchmark.py")
  gabbro_label_test(benchmark full)
endif()
