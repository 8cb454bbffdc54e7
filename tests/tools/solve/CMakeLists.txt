set(GABBRO_TEST_MATRICES "" CACHE PATH "A folder of Matrix Market files for gabbro-solve to be tested on")

function(gabbro_add_solve_test name script)
  add_test(NAME solve.${name}
           COMMAND "${CMAKE_COMMAND}" "-DSOLVE=$<TARGET_FILE:gabbro-solve>" "-DLAUNCHER=${GABBRO_TEST_LAUNCHER}"
                   "-DWORK=${CMAKE_CURRENT_BINARY_DIR}/${name}" "-DPRECISIONS=${gabbro_letters}" ${ARGN}
                   -P "${CMAKE_CURRENT_SOURCE_DIR}/${script}.cmake")
  gabbro_place_test(solve.${name} full)
endfunction()
foreach(script choices eigenpairs flags failures hard_systems least_norm singular_values)
  gabbro_add_solve_test(${script} ${script})
endforeach()

add_test(NAME solve.output COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/output.sh" "$<TARGET_FILE:gabbro-solve>"
                                   "${CMAKE_CURRENT_BINARY_DIR}/output")
gabbro_place_test(solve.output full)

if(GABBRO_TEST_SPECTRA)
  gabbro_add_solve_test(band_energy band_energy "-DPAIRS=${GABBRO_TEST_SPECTRA}/pairs")
endif()

if(GABBRO_TEST_MATRICES)
  file(GLOB files CONFIGURE_DEPENDS "${GABBRO_TEST_MATRICES}/*.mtx" "${GABBRO_TEST_MATRICES}/*.mtx.gz")
  list(FILTER files EXCLUDE REGEX "_(b|rhs[0-9]*)\\.mtx[^/]*$")
  if(NOT files)
    message(FATAL_ERROR "GABBRO_TEST_MATRICES is '${GABBRO_TEST_MATRICES}', but no matrix is there")
  endif()
  foreach(file IN LISTS files)
    get_filename_component(name "${file}" NAME)
    gabbro_add_solve_test(${name} file "-DFILE=${file}")
  endforeach()
endif()
