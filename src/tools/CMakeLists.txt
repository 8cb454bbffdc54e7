# What Gabbro's own programs and tests link: the library, and the GPU runtime's thin wrappers.
add_library(gabbro_program INTERFACE)
target_link_libraries(gabbro_program INTERFACE gabbro::gabbro)
target_include_directories(gabbro_program INTERFACE "${PROJECT_SOURCE_DIR}/backends")
if(gabbro_gpu)
  gabbro_include_backend(gabbro_program INTERFACE ${gabbro_gpu})
endif()

if(gabbro_sparse AND GABBRO_BUILD_SOLVE)
  add_subdirectory(solve)
endif()
