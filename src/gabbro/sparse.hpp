// Sparse matrices, iterative solvers and Matrix Market files. Link gabbro::sparse.
#pragma once

#include <gabbro/sparse/assembly.hpp>
#include <gabbro/sparse/batched.hpp>
#include <gabbro/sparse/eigenpairs.hpp>
#include <gabbro/sparse/formats.hpp>
#include <gabbro/sparse/matrices.hpp>
#include <gabbro/sparse/matrix_market.hpp>
#include <gabbro/sparse/multigrid.hpp>
#include <gabbro/sparse/preconditioners.hpp>
#include <gabbro/sparse/solvers.hpp>
#include <gabbro/sparse/triangles.hpp>
