# The installed library, its CMake package, and the archive of both.
include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/gabbro")
install(TARGETS gabbro EXPORT gabbroTargets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
set(left_out "")
if(NOT gabbro_sparse)
  list(APPEND left_out PATTERN "sparse*" EXCLUDE)
endif()
if(NOT gabbro_mpi)
  list(APPEND left_out PATTERN "mpi*" EXCLUDE)
endif()
install(DIRECTORY "${PROJECT_SOURCE_DIR}/src/gabbro" "${PROJECT_BINARY_DIR}/include/gabbro" TYPE INCLUDE ${left_out})
install(FILES src/gabbro.h "${PROJECT_BINARY_DIR}/include/gabbro.f90" TYPE INCLUDE)
install(EXPORT gabbroTargets NAMESPACE gabbro:: DESTINATION "${package_dir}")
set(doc_dir "${CMAKE_INSTALL_DATAROOTDIR}/doc/gabbro")
install(FILES LICENSE README.md DESTINATION "${doc_dir}")
install(DIRECTORY docs examples DESTINATION "${doc_dir}")

# Installed binaries find Kokkos and the BLAS where the build did, and a shared Gabbro wherever the prefix moves.
set_target_properties(gabbro PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
file(RELATIVE_PATH to_library "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
foreach(program gabbro-tester gabbro-solve)
  if(TARGET ${program})
    install(TARGETS ${program})
    set_property(TARGET ${program} APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${to_library}")
    set_target_properties(${program} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  endif()
endforeach()

# Its targets are apart, so that a user of the dense library needs no Kokkos Kernels.
if(gabbro_sparse)
  install(TARGETS gabbro_sparse EXPORT gabbroSparseTargets)
  install(EXPORT gabbroSparseTargets NAMESPACE gabbro:: DESTINATION "${package_dir}")
  install(FILES cmake/gabbroKokkosKernels.cmake DESTINATION "${package_dir}")
  set_target_properties(gabbro_sparse PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  set_property(TARGET gabbro_sparse APPEND PROPERTY INSTALL_RPATH "$ORIGIN")
endif()

if(gabbro_mpi)
  install(TARGETS gabbro_mpi EXPORT gabbroMpiTargets)
  install(EXPORT gabbroMpiTargets NAMESPACE gabbro:: DESTINATION "${package_dir}")
  set_target_properties(gabbro_mpi PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  set_property(TARGET gabbro_mpi APPEND PROPERTY INSTALL_RPATH "$ORIGIN")
endif()

if(TARGET gabbro_lapack)
  install(TARGETS gabbro_lapack EXPORT gabbroTargets)
  install(FILES $<TARGET_FILE:gabbro_lapack>.0 TYPE LIB)
  set_target_properties(gabbro_lapack PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  set_property(TARGET gabbro_lapack APPEND PROPERTY INSTALL_RPATH "$ORIGIN")
endif()

# A CMake project compiles the module itself. This copy is for Makefiles that have the same compiler.
if(GABBRO_BUILD_FORTRAN AND TARGET gabbro_fortran)
  set_target_properties(gabbro_fortran PROPERTIES EXCLUDE_FROM_ALL OFF)
  install(TARGETS gabbro_fortran)
  install(DIRECTORY "${PROJECT_BINARY_DIR}/gabbro_modules/" DESTINATION "${CMAKE_INSTALL_LIBDIR}/gabbro" FILES_MATCHING PATTERN "*.mod")
endif()

# A Kokkos that is built in the same project has no place yet that a link line could name.
if(gabbro_kokkos_is_installed)
  include(cmake/PkgConfig.cmake)
endif()

get_target_property(library_type gabbro TYPE)
get_property(has_host_blas TARGET gabbro PROPERTY GABBRO_HOST_BLAS SET)
get_property(host_blas TARGET gabbro PROPERTY GABBRO_HOST_BLAS)
get_property(dependencies TARGET gabbro PROPERTY GABBRO_DEPENDENCIES)
set(find_dependencies "")
foreach(package IN LISTS dependencies)
  get_target_property(location gabbro GABBRO_LOCATION_OF_${package})
  string(APPEND find_dependencies "  gabbro_find_dependency(${package} \"${location}\")\n")
endforeach()

configure_package_config_file(cmake/gabbroConfig.cmake.in gabbroConfig.cmake INSTALL_DESTINATION "${package_dir}"
                              PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR)
write_basic_package_version_file(gabbroConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/gabbroConfig.cmake" "${PROJECT_BINARY_DIR}/gabbroConfigVersion.cmake"
              cmake/gabbroFortran.cmake cmake/gabbroKokkos.cmake DESTINATION "${package_dir}")

if(PROJECT_IS_TOP_LEVEL)
  list(JOIN gabbro_kokkos_devices "-" devices)
  string(TOLOWER "gabbro-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}-${devices}"
         CPACK_PACKAGE_FILE_NAME)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES "/\\.git/" "^${PROJECT_SOURCE_DIR}/build[^/]*/" "^${PROJECT_BINARY_DIR}/")
  set(CPACK_VERBATIM_VARIABLES ON)
  set(CPACK_STRIP_FILES ON)
  include(CPack)
endif()
