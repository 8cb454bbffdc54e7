# Builds the application in this folder into WORK/build, getting Gabbro by one ROUTE.
cmake_minimum_required(VERSION 3.22)

function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

set(configure "${CMAKE_COMMAND}" -S "${CMAKE_CURRENT_LIST_DIR}" -G "${GENERATOR}" -C "${SETTINGS}" --no-warn-unused-cli)
function(build folder)
  run(${configure} -B "${WORK}/${folder}" ${ARGN})
  run("${CMAKE_COMMAND}" --build "${WORK}/${folder}" --parallel ${JOBS})
endfunction()

function(expect_refusal pattern)
  file(REMOVE_RECURSE "${WORK}/refused")
  execute_process(COMMAND ${configure} -B "${WORK}/refused" ${ARGN} RESULT_VARIABLE status ERROR_VARIABLE errors OUTPUT_QUIET)
  string(REGEX REPLACE "[ \n]+" " " errors "${errors}")
  if(status EQUAL 0 OR NOT errors MATCHES "${pattern}")
    message(FATAL_ERROR "${ARGN} should have been refused with '${pattern}':\n${errors}")
  endif()
endfunction()

# Makes a prefix with a package that is this build's Kokkos but for one variable.
function(fake_kokkos variable value)
  file(WRITE "${WORK}/other/KokkosConfig.cmake" "include([[${KOKKOS_DIR}/KokkosConfig.cmake]])\nset(${variable} ${value})\n")
endfunction()

file(REMOVE_RECURSE "${WORK}")
file(MAKE_DIRECTORY "${WORK}")
set(prefix "${WORK}/prefix")
set(from_source "-DKokkos_DIR=${KOKKOS_DIR}" -DGABBRO_PRECISIONS=d)

if(ROUTE STREQUAL "installed")
  run("${CMAKE_COMMAND}" --install "${BUILD_DIR}" --prefix "${prefix}")
  # Another Kokkos that merely lies in the search path is passed over. One that is asked for must match.
  fake_kokkos(Kokkos_ENABLE_HPX ON)
  set(ENV{CMAKE_PREFIX_PATH} "${WORK}/other:$ENV{CMAKE_PREFIX_PATH}")
  build(build "-Dgabbro_ROOT=${prefix}" -DVERSION=${VERSION} -DHEADERS_ALONE=ON -DSPARSE=${SPARSE} -DWITH_MPI=${WITH_MPI}
        -DWITH_FORTRAN=${WITH_FORTRAN})
  expect_refusal("but this project has Kokkos .*HPX" "-Dgabbro_ROOT=${prefix}" "-DKokkos_ROOT=${WORK}/other")
  fake_kokkos(Kokkos_VERSION 2.9.0)
  expect_refusal("but this project has Kokkos 2.9.0" "-Dgabbro_ROOT=${prefix}" "-DKokkos_ROOT=${WORK}/other")
  expect_refusal("compatible with requested version" "-Dgabbro_ROOT=${prefix}" -DVERSION=99)
elseif(ROUTE STREQUAL "archive")
  run("${CMAKE_CPACK_COMMAND}" --config "${BUILD_DIR}/CPackConfig.cmake" -B "${WORK}/packed")
  file(GLOB archive "${WORK}/packed/gabbro-${VERSION}-*.tar.gz")
  file(ARCHIVE_EXTRACT INPUT "${archive}" DESTINATION "${WORK}/unpacked")
  file(REMOVE_RECURSE "${WORK}/packed")
  file(GLOB unpacked "${WORK}/unpacked/*")
  build(build "-Dgabbro_ROOT=${unpacked}")
elseif(ROUTE STREQUAL "subdirectory")
  # Without optimization and with assertions, as an application's own debugging builds are, and each file by itself.
  build(build -DROUTE=subdirectory ${from_source} -DCMAKE_BUILD_TYPE=None -DGABBRO_UNITY_BUILD=OFF)
elseif(ROUTE STREQUAL "fetched")
  # This one is also shared and C++20, and is then installed, moved and used again.
  build(first -DROUTE=fetched ${from_source} -DBUILD_SHARED_LIBS=ON -DCMAKE_CXX_STANDARD=20)
  run("${CMAKE_COMMAND}" --install "${WORK}/first" --prefix "${WORK}/before")
  file(RENAME "${WORK}/before" "${prefix}")
  file(REMOVE_RECURSE "${WORK}/first")
  build(build "-Dgabbro_ROOT=${prefix}")
  expect_refusal("built without gabbro::sparse" "-Dgabbro_ROOT=${prefix}" -DSPARSE=ON)
  expect_refusal("built without gabbro::mpi" "-Dgabbro_ROOT=${prefix}" -DWITH_MPI=ON)
endif()
