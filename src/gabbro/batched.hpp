// Routines on many matrices at once. Every call is queued on exec and does not wait.
//
// A batch is a rank-3 View As(b, i, j) in any layout, or one of the forms in batch.hpp, and the operands of a
// call may differ in form. An output must not share elements with another argument.
//
// An argument with a vector for each matrix, such as right-hand sides, LAPACK's pivots, taus, values or
// diagonals, is a rank-2 View xs(b, i), or a batch of single columns in any form.
//
// `infos(b)`, a rank-1 View of int, gets LAPACK's info. Where it is optional, it is needed only if sizes
// vary, and becomes 0 or `wrong_extents`. In a routine that takes pivots, a matrix whose pivots its
// factorization could not have made gets a result of NaN and the info `wrong_pivots`.
#pragma once

#include <gabbro/batched/band.hpp>
#include <gabbro/batched/dense.hpp>
#include <gabbro/batched/spectral.hpp>
