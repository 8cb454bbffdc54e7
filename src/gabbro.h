/* Gabbro for C99 and later: the dense, batched and sparse routines, on raw pointers and a stream.
 *
 * A routine is named as in LAPACK, with the letter of its scalar: gabbro_dpotrf. It does what the C++ routine
 * of that name does, and makes the same promises. Its arguments are a queue and then LAPACK's, without
 * workspace.
 *
 * - Options are LAPACK's letters, in either case. Matrices are column-major, and pivots count from 1.
 * - Matrices, pivots and infos lie in the queue's memory. alpha and beta are on the host.
 * - A complex array must be aligned to the size of its elements, as malloc's and a device's are.
 * - A call queues its work and returns. Read an info after gabbro_download or gabbro_wait.
 * - Only the scalars that the library was built with can be linked.
 */
#ifndef GABBRO_H
#define GABBRO_H

#include <gabbro/c/band.h>
#include <gabbro/c/batched.h>
#include <gabbro/c/blas.h>
#include <gabbro/c/helpers.h>
#include <gabbro/c/iterative.h>
#include <gabbro/c/orthogonal.h>
#include <gabbro/c/queue.h>
#include <gabbro/c/solvers.h>
#include <gabbro/c/spectral.h>

#endif
