// All of Gabbro but sparse.hpp and mpi.hpp. Each family's header can also be included alone.
#pragma once

#include <gabbro/band.hpp>
#include <gabbro/batched.hpp>
#include <gabbro/blas.hpp>
#include <gabbro/cholesky.hpp>
#include <gabbro/convert.hpp>
#include <gabbro/eig.hpp>
#include <gabbro/helpers.hpp>
#include <gabbro/ldl.hpp>
#include <gabbro/lu.hpp>
#include <gabbro/mixed.hpp>
#include <gabbro/multi.hpp>
#include <gabbro/norms.hpp>
#include <gabbro/offload.hpp>
#include <gabbro/qr.hpp>
#include <gabbro/rank.hpp>
#include <gabbro/reductions.hpp>
#include <gabbro/serial.hpp>
#include <gabbro/svd.hpp>
#include <gabbro/team.hpp>
#include <gabbro/triangular.hpp>
#include <gabbro/tridiagonal.hpp>
#include <gabbro/version.hpp>
#include <gabbro/workspace.hpp>
