# The C interface, from each language that has a compiler here. routines.cpp, a part of gabbro-tests, checks its results.

if(CMAKE_C_COMPILER_LOADED)
  add_executable(gabbro-c-lifecycle lifecycle.c)
  target_link_libraries(gabbro-c-lifecycle PRIVATE gabbro::gabbro)
  set_target_properties(gabbro-c-lifecycle PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
  gabbro_set_warnings(gabbro-c-lifecycle)
  gabbro_add_test(c.lifecycle tiny 0 "^0 failures" $<TARGET_FILE:gabbro-c-lifecycle>)
endif()

if(TARGET gabbro::fortran AND "d" IN_LIST gabbro_precisions)
  add_executable(gabbro-fortran-module module.f90)
  target_link_libraries(gabbro-fortran-module PRIVATE gabbro::fortran)
  gabbro_set_warnings(gabbro-fortran-module)
  gabbro_add_test(fortran.module quick 0 "^.gabbro_dpotrf: uplo is 'X' but must be one of LU.\n"
                  $<TARGET_FILE:gabbro-fortran-module>)
endif()
