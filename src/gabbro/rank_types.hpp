// The options and results of the routines that reveal a rank.
#pragma once

#include <gabbro/types.hpp>
#include <limits>

namespace gabbro {

/// Where a pivoted factorization stops.
struct Truncation {
  /// At the first pivot that is at most this share of the largest. If it is negative, the routine has a
  /// default.
  double tolerance = -1;
  Index max_rank = std::numeric_limits<Index>::max();
};

struct Ranked {
  int rank, info;
};

/// How gesvd_randomized samples the range of A.
struct Randomized {
  int power_steps =
      2;  ///< Each costs two more products with A, and helps where the singular values fall slowly.
  int oversampling = 10;  ///< the samples beyond the triplets that are wanted
  std::uint64_t seed = 0;
};

/// What gesvd_randomized returns.
struct Approximation {
  double error;  ///< an estimate of the Frobenius norm of A - U diag(s) VH
  int info;
};

}  // namespace gabbro
