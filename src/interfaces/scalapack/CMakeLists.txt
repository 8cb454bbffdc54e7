# libgabbro_scalapack: Gabbro under the names of ScaLAPACK and the PBLAS.
gabbro_add_drop_in(scalapack SHARED decision.cpp library.cpp workers.cpp SYMBOLS symbols.cpp OVER gabbro_mpi gabbro USES MPI::MPI_CXX)
