# The link lines of docs/install.md and docs/lapack.md, as a user's Makefile would have them.
here := $(dir $(lastword $(MAKEFILE_LIST)))
VPATH = $(here):$(here)../../examples
flags = $(shell $(PKG_CONFIG) --cflags --libs $(1))

c_solver: c_solver.c
	$(CC) $< $(call flags,gabbro) -o $@
c_sparse: c_sparse.c
	$(CC) $< $(call flags,gabbro-sparse) -o $@
fortran_batch: fortran_batch.f90
	$(FC) $< $(call flags,gabbro-fortran) -o $@
fortran_sparse: fortran_sparse.f90
	$(FC) $< $(call flags,gabbro-fortran gabbro-sparse) -o $@
application: application.cpp
	$(CXX) $< $(call flags,gabbro-cxx) -o $@
heat: heat.cpp
	$(CXX) $< $(call flags,gabbro-cxx gabbro-sparse) -o $@
distributed_solve: distributed_solve.cpp
	$(CXX) $< $(call flags,gabbro-cxx gabbro-mpi) -o $@
relinked: relinked.f90
	$(FC) $< $(call flags,gabbro-lapack) $(LAPACK) -o $@
relinked_by_hand: relinked.f90
	$(FC) $< -L$(GABBRO_LIB) -Wl,-rpath,$(GABBRO_LIB),--no-as-needed,--allow-shlib-undefined -lgabbro_lapack $(LAPACK) -o $@
