# Makes gabbro::<name> from a module's source and the targets that it needs, since a compiled module suits only the
# compiler that made it.
function(gabbro_add_fortran_module name source)
  if(TARGET gabbro::${name})
    return()
  endif()
  set(modules "${CMAKE_CURRENT_BINARY_DIR}/gabbro_modules")
  file(MAKE_DIRECTORY "${modules}")
  add_library(gabbro_${name} STATIC EXCLUDE_FROM_ALL "${source}")
  add_library(gabbro::${name} ALIAS gabbro_${name})
  set_target_properties(gabbro_${name} PROPERTIES Fortran_MODULE_DIRECTORY "${modules}" POSITION_INDEPENDENT_CODE ON)
  target_include_directories(gabbro_${name} INTERFACE "${modules}")
  target_link_libraries(gabbro_${name} INTERFACE ${ARGN})
endfunction()
