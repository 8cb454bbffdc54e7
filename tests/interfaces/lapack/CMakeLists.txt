# The tests of libgabbro_lapack: a program of its own, SciPy's and NumPy's suites, and those of the reference LAPACK and BLAS.

set(drop_in "-DDROP_IN=$<TARGET_FILE:gabbro_lapack>")
gabbro_add_script_test(lapack.symbols quick symbols.cmake ${drop_in} "-DNM=${CMAKE_NM}"
                       "-DSHARED_GABBRO=$<$<BOOL:${BUILD_SHARED_LIBS}>:$<TARGET_FILE:gabbro>>")

if("d" IN_LIST gabbro_precisions)
  add_executable(gabbro-drop-in-tests)
  gabbro_add_unit(gabbro-drop-in-tests drop_in *.cpp)
  target_include_directories(gabbro-drop-in-tests PRIVATE "${PROJECT_BINARY_DIR}/include")
  target_compile_definitions(gabbro-drop-in-tests PRIVATE "REFERENCE_LAPACK=\"${GABBRO_REFERENCE_LAPACK}\"")
  # The program names no routine that only its LAPACK has, so the linker would leave that out.
  target_link_options(gabbro-drop-in-tests PRIVATE -Wl,--no-as-needed)
  target_link_libraries(gabbro-drop-in-tests PRIVATE gabbro::gabbro_lapack "${GABBRO_REFERENCE_LAPACK}" GTest::gtest_main
                                                     Threads::Threads ${CMAKE_DL_LIBS})
  find_package(OpenMP QUIET COMPONENTS CXX)
  if(OpenMP_CXX_FOUND)
    target_link_libraries(gabbro-drop-in-tests PRIVATE OpenMP::OpenMP_CXX)
  endif()
  gabbro_set_warnings(gabbro-drop-in-tests)
  gabbro_add_test(lapack.program quick 0 "PASSED" $<TARGET_FILE:gabbro-drop-in-tests>)
endif()

find_program(GABBRO_PYTHON python3 HINTS /usr/bin DOC "Runs the tests of perf/benchmark and SciPy's, or OFF")
set(lacks_scipy TRUE)
if(GABBRO_PYTHON AND "d" IN_LIST gabbro_precisions)
  execute_process(COMMAND "${GABBRO_PYTHON}" -c "import hypothesis, pytest, numpy.linalg.tests, scipy.linalg.tests"
                  RESULT_VARIABLE lacks_scipy ERROR_QUIET)
endif()
if(lacks_scipy)
  message(STATUS "SciPy's tests of the drop-in are left out: they need double precision, SciPy, pytest and Hypothesis.")
else()
  gabbro_add_test(lapack.scipy full 0 "breaks no test" "${GABBRO_PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/python_suites.py"
                  $<TARGET_FILE:gabbro_lapack> "${CMAKE_CURRENT_BINARY_DIR}/python")
endif()

get_filename_component(lapack_folder "${GABBRO_REFERENCE_LAPACK}" DIRECTORY)
get_filename_component(blas_folder "${GABBRO_REFERENCE_BLAS}" DIRECTORY)
find_path(GABBRO_LAPACK_TESTS xlintstd HINTS "${lapack_folder}" DOC "The folder of LAPACK's xlintst programs and their inputs")
find_path(GABBRO_BLAS_TESTS xblat3d HINTS "${blas_folder}" DOC "The folder of the BLAS' xblat3 programs and their inputs")
if(NOT GABBRO_LAPACK_TESTS OR NOT GABBRO_BLAS_TESTS)
  message(STATUS "LAPACK's own test programs were not found, so they are left out. See GABBRO_LAPACK_TESTS.")
  return()
endif()

function(gabbro_add_reference_test name size program input routines)
  set(place host)
  if(gabbro_gpu)
    set(place device)
  endif()
  cmake_parse_arguments(PARSE_ARGV 5 arg "" PATHS ORDERS)
  add_test(NAME lapack.${name}
           COMMAND "${CMAKE_COMMAND}" ${drop_in} "-DPROGRAM=${program}" "-DINPUT=${input}" "-DROUTINES=${routines}"
                   "-DORDERS=${arg_ORDERS}" "-DPATHS=${arg_PATHS}" -DTHRESHOLD=0 -DPLACE=${place}
                   "-DREFERENCE=${lapack_folder}:${blas_folder}" "-DWORK=${CMAKE_CURRENT_BINARY_DIR}/${name}"
                   "-DLAUNCHER=${GABBRO_TEST_LAUNCHER}" -P "${CMAKE_CURRENT_SOURCE_DIR}/suite.cmake")
  gabbro_place_test(lapack.${name} ${size})
endfunction()

# Gives the symbols in precision `p` of routines that are named as if complex.
function(gabbro_symbols_of result p)
  set(names ${ARGN})
  if(p MATCHES "[sd]")
    list(TRANSFORM names REPLACE "^he" sy)
    list(TRANSFORM names REPLACE "^un" or)
  endif()
  list(TRANSFORM names PREPEND ${p})
  set(${result} ${names} PARENT_SCOPE)
endfunction()

# Runs xeigtst in each precision on one of its inputs, which must reach the routines that follow. With GATE_ORDERS and
# the input's path less its first letter as GATE_PATH, the gate runs it too, at those orders.
function(gabbro_add_eigen_test input)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" GATE_PATH GATE_ORDERS)
  foreach(p IN LISTS gabbro_precisions)
    gabbro_symbols_of(routines ${p} ${arg_UNPARSED_ARGUMENTS})
    string(REGEX REPLACE "^sg$" ${p}sg file ${input}) # Each precision has its own.
    set(run "${GABBRO_LAPACK_TESTS}/xeigtst${p}" "${GABBRO_LAPACK_TESTS}/${file}.in")
    gabbro_add_reference_test(xeigtst${p}.${input} full ${run} "${routines}")
    if(arg_GATE_ORDERS)
      gabbro_add_reference_test(xeigtst${p}.${input}.short gate ${run} "${routines}" ORDERS ${arg_GATE_ORDERS} PATHS ${arg_GATE_PATH})
    endif()
  endforeach()
endfunction()
gabbro_add_eigen_test(nep gehrd unghr unmhr)
gabbro_add_eigen_test(svd gebrd ungbr unmbr gesvd gesdd GATE_PATH VD GATE_ORDERS 33 40)
# At order 70 the reference's own stemr fails this program, with or without the drop-in.
gabbro_add_eigen_test(sep heev heevd heevr heevx hetrd ungtr stedc GATE_PATH EP GATE_ORDERS 1 5 33)
gabbro_add_eigen_test(se2 hetrd ungtr stedc)
gabbro_add_eigen_test(sg hegv hegvd hegvx GATE_PATH SG GATE_ORDERS 3 33)

foreach(p IN LISTS gabbro_precisions)
  gabbro_symbols_of(routines ${p} potrf potrs posv potri pocon getrf getrs gesv getri gecon sytrf sytrs sysv hetrf hetrs hesv
                    trtri trsm geqrf gelqf geqlf ungqr unglq ungql unmqr unmlq unmql)
  set(lapack "${GABBRO_LAPACK_TESTS}/xlintst${p}" "${GABBRO_LAPACK_TESTS}/${p}test.in")
  set(blas "${GABBRO_BLAS_TESTS}/xblat3${p}" "${GABBRO_BLAS_TESTS}/${p}blat3.in")
  gabbro_symbols_of(of_any_rank ${p} gels gelsd gelss gelsy geqp3 pstrf)
  gabbro_symbols_of(banded ${p} gtsv gttrf gttrs ptsv pttrf pttrs gbsv gbtrf gbtrs pbsv pbtrf pbtrs)
  gabbro_add_reference_test(xlintst${p} full ${lapack} "${routines};${of_any_rank};${banded}")
  gabbro_add_reference_test(xblat3${p} full ${blas} ${p}trsm)
  gabbro_add_reference_test(xblat3${p}.tiny tiny ${blas} ${p}trsm ORDERS 3 PATHS TRSM)
  # The largest orders that the programs take lie past a tile.
  gabbro_add_reference_test(xlintst${p}.tiles gate ${lapack} "${routines}" ORDERS 65 132 PATHS "GE|PO|SY|HE|TR|QR|LQ|QL")
  gabbro_add_reference_test(xlintst${p}.rank gate ${lapack} "${of_any_rank}" ORDERS 3 35 PATHS "LS|QP|PS")
  gabbro_add_reference_test(xlintst${p}.band gate ${lapack} "${banded}" ORDERS 2 35 PATHS "GT|PT|GB|PB")
  gabbro_add_reference_test(xblat3${p}.tiles gate ${blas} ${p}trsm ORDERS 17 65 PATHS TRSM)
endforeach()

foreach(p IN LISTS gabbro_mixed_precisions)
  string(REPLACE d ds pair ${p})
  string(REPLACE z zc pair ${pair})
  gabbro_add_reference_test(xlintst${pair} full "${GABBRO_LAPACK_TESTS}/xlintst${pair}"
                            "${GABBRO_LAPACK_TESTS}/${pair}test.in" "${pair}gesv;${pair}posv")
endforeach()
