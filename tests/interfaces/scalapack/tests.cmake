# The tests of libgabbro_scalapack, as a part of those of gabbro::mpi.

gabbro_add_unit(gabbro-mpi-tests mpi "${CMAKE_CURRENT_LIST_DIR}/drop_in.cpp")
gabbro_let_open_drop_in(gabbro-mpi-tests)

# Debian's scalapack-mpi-test has a folder for each MPI.
get_filename_component(scalapack_folder "${GABBRO_SCALAPACK}" DIRECTORY)
string(REGEX MATCH "scalapack-(openmpi|mpich)" kind "${GABBRO_SCALAPACK}")
find_path(GABBRO_SCALAPACK_TESTS xdlu HINTS "${scalapack_folder}/scalapack/${CMAKE_MATCH_1}-tests"
          DOC "The folder of ScaLAPACK's test programs, with those of the PBLAS in PBLAS/")
find_path(GABBRO_SCALAPACK_INPUTS LU.dat HINTS "${GABBRO_SCALAPACK_TESTS}" /usr/share/scalapack DOC "The same for their inputs")
if(NOT GABBRO_SCALAPACK_TESTS OR NOT GABBRO_SCALAPACK_INPUTS)
  message(STATUS "ScaLAPACK's own test programs were not found, so they are left out. See GABBRO_SCALAPACK_TESTS.")
  return()
endif()

# It must reach the routines that follow.
function(gabbro_add_scalapack_test letter program input)
  set(place host)
  if(gabbro_gpu)
    set(place device)
  endif()
  list(TRANSFORM ARGN PREPEND p${letter} OUTPUT_VARIABLE routines)
  get_filename_component(name ${program} NAME)
  set(start ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 4 ${MPIEXEC_PREFLAGS})
  add_test(NAME scalapack.${name}
           COMMAND "${CMAKE_COMMAND}" "-DDROP_IN=$<TARGET_FILE:gabbro_scalapack>" "-DSTART=${start}"
                   "-DPROGRAM=${GABBRO_SCALAPACK_TESTS}/${program}" "-DINPUT=${GABBRO_SCALAPACK_INPUTS}/${input}"
                   "-DROUTINES=${routines}" -DPLACE=${place} "-DWORK=${CMAKE_CURRENT_BINARY_DIR}/${name}"
                   -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/suite.cmake")
  gabbro_place_test(scalapack.${name} full)
  gabbro_place_ranks(scalapack.${name} 4)
endfunction()

foreach(p IN LISTS gabbro_precisions)
  string(TOUPPER ${p} capital)
  gabbro_add_scalapack_test(${p} x${p}lu LU.dat getrf getrs)
  gabbro_add_scalapack_test(${p} x${p}llt LLT.dat potrf potrs)
  gabbro_add_scalapack_test(${p} x${p}inv INV.dat getrf potri)
  gabbro_add_scalapack_test(${p} x${p}qr QR.dat geqrf)
  gabbro_add_scalapack_test(${p} x${p}ls LS.dat gels)
  gabbro_add_scalapack_test(${p} PBLAS/${p}pb3tst PBLAS/P${capital}BLAS3TST.dat gemm trsm)
endforeach()
