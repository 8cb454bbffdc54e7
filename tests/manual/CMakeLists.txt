# Compiles every C++ and C snippet of the README and the manual.
file(GLOB pages CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/README.md" "${PROJECT_SOURCE_DIR}/docs/*.md")
add_library(gabbro_snippets OBJECT EXCLUDE_FROM_ALL snippets.cpp)
target_include_directories(gabbro_snippets PRIVATE .)
target_link_libraries(gabbro_snippets PRIVATE gabbro::gabbro)

set(left_out "^$")
foreach(component sparse mpi)
  string(TOUPPER ${component} name)
  target_compile_definitions(gabbro_snippets PRIVATE GABBRO_HAS_${name}=$<BOOL:${gabbro_${component}}>)
  if(gabbro_${component})
    target_link_libraries(gabbro_snippets PRIVATE gabbro::${component})
  else()
    string(APPEND left_out "|${component}::")
  endif()
endforeach()
if(NOT "s" IN_LIST gabbro_precisions)
  string(APPEND left_out "|mixed::")
endif()

add_custom_command(OUTPUT snippets.cpp DEPENDS extract.cmake ${pages} VERBATIM
                   COMMAND "${CMAKE_COMMAND}" "-DPAGES=${pages}" "-DLEFT_OUT=${left_out}" -DOUTPUT=snippets.cpp
                           -P "${CMAKE_CURRENT_SOURCE_DIR}/extract.cmake")
add_test(NAME compile.manual COMMAND "${CMAKE_COMMAND}" --build "${PROJECT_BINARY_DIR}" --target gabbro_snippets)
gabbro_label_test(compile.manual full)
set_tests_properties(compile.manual PROPERTIES RESOURCE_LOCK build_tree)
