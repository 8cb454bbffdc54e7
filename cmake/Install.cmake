# The installed library and its CMake package.
include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/gabbro")
install(TARGETS gabbro EXPORT gabbroTargets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY "${PROJECT_SOURCE_DIR}/src/gabbro" "${PROJECT_BINARY_DIR}/include/gabbro" TYPE INCLUDE)
install(EXPORT gabbroTargets NAMESPACE gabbro:: DESTINATION "${package_dir}")

configure_package_config_file(cmake/gabbroConfig.cmake.in gabbroConfig.cmake INSTALL_DESTINATION "${package_dir}")
write_basic_package_version_file(gabbroConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/gabbroConfig.cmake" "${PROJECT_BINARY_DIR}/gabbroConfigVersion.cmake"
              cmake/gabbroKokkos.cmake DESTINATION "${package_dir}")
