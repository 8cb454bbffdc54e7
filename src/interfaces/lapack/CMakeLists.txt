# libgabbro_lapack: Gabbro under the names of the Fortran LAPACK.
gabbro_add_drop_in(lapack SHARED library.cpp SYMBOLS band.cpp eig.cpp reflections.cpp solvers.cpp svd.cpp MIXED mixed.cpp OVER gabbro)

# The file has no version in its name, since Kokkos' nvcc_wrapper takes a *.so.N out of its place on the link line, and the
# program's own LAPACK would then get every call. A symbolic link serves the programs that ask for libgabbro_lapack.so.0.
add_custom_command(TARGET gabbro_lapack POST_BUILD VERBATIM
                   COMMAND "${CMAKE_COMMAND}" -E create_symlink $<TARGET_FILE_NAME:gabbro_lapack> $<TARGET_FILE:gabbro_lapack>.0)
