# How a test is given to CTest: its labels, its launcher, and its share of the GPU and the cores.

cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
if(cores GREATER 4)
  set(cores 4)
endif()
set(GABBRO_TEST_LAUNCHER "" CACHE STRING "Goes before each program that a test runs, as in: srun -n 1 --gpus 1")
set(GABBRO_TEST_THREADS ${cores} CACHE STRING "The host threads of each test, where Kokkos has any")
set(GABBRO_TESTS_PER_GPU 1 CACHE STRING "How many tests may use the GPU at once under ctest -j")
foreach(setting GABBRO_TEST_THREADS GABBRO_TESTS_PER_GPU)
  if(NOT ${setting} MATCHES "^[1-9][0-9]*$")
    message(FATAL_ERROR "${setting} is '${${setting}}' but must be a whole number from 1 up")
  endif()
endforeach()

# A test program's own code need not be fast, and so compiles in little more than half the time. Kokkos' wrapper for
# nvcc would warn of a second -O.
function(gabbro_set_up_test_program target)
  gabbro_set_warnings(${target})
  if(NOT gabbro_gpu)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
  endif()
endfunction()

# `size` is tiny, quick, gate, full or large. Each of the first three sets is part of the next. A tiny test is small enough
# for an emulator of a GPU.
function(gabbro_label_test name size)
  set(labels_tiny tiny quick gate full)
  set(labels_quick quick gate full)
  set(labels_gate gate full)
  set(labels_full full)
  set(labels_large large)
  set_tests_properties(${name} PROPERTIES LABELS "${labels_${size}}")
endfunction()

# Every program that starts Kokkos takes the GPU. A small test locks one share of it, and a large test all.
function(gabbro_share_gpu name size)
  get_property(turn DIRECTORY PROPERTY GABBRO_GPU_TURN)
  math(EXPR turn "(0${turn} % ${GABBRO_TESTS_PER_GPU}) + 1")
  set_property(DIRECTORY PROPERTY GABBRO_GPU_TURN ${turn})
  foreach(share RANGE 1 ${GABBRO_TESTS_PER_GPU})
    if(share EQUAL turn OR size STREQUAL "large")
      set_property(TEST ${name} APPEND PROPERTY RESOURCE_LOCK gpu_${share})
    endif()
  endforeach()
  set_property(TEST ${name} APPEND PROPERTY LABELS gpu)
endfunction()

# Gives a test that starts Kokkos its labels, its threads and its locks.
function(gabbro_place_test name size)
  gabbro_label_test(${name} ${size})
  set(threads 1)
  if(Kokkos_ENABLE_OPENMP OR Kokkos_ENABLE_THREADS)
    set(threads ${GABBRO_TEST_THREADS})
  endif()
  # Bound threads would put all the tests that run together on the same cores.
  set_tests_properties(${name} PROPERTIES PROCESSORS ${threads} SKIP_REGULAR_EXPRESSION "This test is skipped: "
                       ENVIRONMENT "KOKKOS_NUM_THREADS=${threads};OMP_NUM_THREADS=${threads};OMP_PROC_BIND=false;KOKKOS_DISABLE_WARNINGS=1")
  if(gabbro_gpu)
    gabbro_share_gpu(${name} ${size})
  endif()
  if(size STREQUAL "large") # Each asks what memory is free, which would not hold with another growing beside it.
    set_property(TEST ${name} APPEND PROPERTY RESOURCE_LOCK memory)
  endif()
endfunction()

# A test that runs a command line, through run.cmake.
function(gabbro_add_test name size status pattern)
  add_test(NAME ${name}
           COMMAND "${CMAKE_COMMAND}" "-DCOMMAND=${ARGN}" "-DSTATUS=${status}" "-DPATTERN=${pattern}"
                   "-DLAUNCHER=${GABBRO_TEST_LAUNCHER}" -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/run.cmake")
  gabbro_place_test(${name} ${size})
endfunction()

# A test that runs a CMake script with some -D settings. It may compile, but starts no kernel and so needs no launcher.
function(gabbro_add_script_test name size script)
  add_test(NAME ${name} COMMAND "${CMAKE_COMMAND}" ${ARGN} -P "${CMAKE_CURRENT_SOURCE_DIR}/${script}")
  gabbro_label_test(${name} ${size})
endfunction()

# gabbro_add_suites(<program> <guard> [TINY <suite>...] [QUICK <suite>...] [LARGE <suite>...] [ABSENT <suite>...])
# Makes a test of each GoogleTest suite in the program's sources: a process to a suite, since starting a GPU takes a second.
# A suite is `full` unless it is named here. The ABSENT ones are those that the preprocessor removes from this build.
# The test <guard> fails if the program has a suite that was not found.
function(gabbro_add_suites program guard)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "TINY;QUICK;LARGE;ABSENT")
  get_target_property(sources ${program} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$") # which several programs share
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})
  set(suites "")
  foreach(source IN LISTS sources)
    file(STRINGS "${source}" lines REGEX "^(TYPED_)?TEST(_F)?\\(")
    string(REGEX MATCHALL "TEST(_F)?\\([A-Za-z0-9]+" openings "${lines}")
    list(APPEND suites ${openings})
  endforeach()
  list(TRANSFORM suites REPLACE ".*\\(" "")
  list(REMOVE_DUPLICATES suites)
  list(REMOVE_ITEM suites ${arg_ABSENT})
  set(found "")
  foreach(suite IN LISTS suites)
    set(size full)
    if(suite IN_LIST arg_TINY)
      set(size tiny)
    elseif(suite IN_LIST arg_QUICK)
      set(size quick)
    elseif(suite IN_LIST arg_LARGE)
      set(size large)
    endif()
    gabbro_add_test(${suite} ${size} 0 "Running [1-9]" $<TARGET_FILE:${program}> "--gtest_filter=${suite}/*:${suite}.*")
    string(APPEND found ":${suite}/*:${suite}.*")
  endforeach()
  gabbro_add_test(${guard} quick 0 "Running 0 tests" $<TARGET_FILE:${program}> "--gtest_filter=-${found}")
endfunction()
