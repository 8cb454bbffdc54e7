# The installed library, its CMake package, and the archive of both.
include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/gabbro")
install(TARGETS gabbro EXPORT gabbroTargets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY "${PROJECT_SOURCE_DIR}/src/gabbro" "${PROJECT_BINARY_DIR}/include/gabbro" TYPE INCLUDE)
install(EXPORT gabbroTargets NAMESPACE gabbro:: DESTINATION "${package_dir}")
set(doc_dir "${CMAKE_INSTALL_DATAROOTDIR}/doc/gabbro")
install(FILES LICENSE README.md DESTINATION "${doc_dir}")
install(DIRECTORY docs examples DESTINATION "${doc_dir}")

# Installed binaries find Kokkos and the BLAS where the build did, and a shared Gabbro wherever the prefix moves.
set_target_properties(gabbro PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
if(GABBRO_BUILD_TESTER)
  install(TARGETS gabbro-tester)
  file(RELATIVE_PATH to_library "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
  set_property(TARGET gabbro-tester APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${to_library}")
  set_target_properties(gabbro-tester PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
endif()

if(TARGET gabbro_lapack)
  install(TARGETS gabbro_lapack EXPORT gabbroTargets)
  set_target_properties(gabbro_lapack PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  set_property(TARGET gabbro_lapack APPEND PROPERTY INSTALL_RPATH "$ORIGIN")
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

configure_package_config_file(cmake/gabbroConfig.cmake.in gabbroConfig.cmake INSTALL_DESTINATION "${package_dir}")
write_basic_package_version_file(gabbroConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/gabbroConfig.cmake" "${PROJECT_BINARY_DIR}/gabbroConfigVersion.cmake"
              cmake/gabbroKokkos.cmake DESTINATION "${package_dir}")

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
